"""Least squares and ridge regression.

``regression`` has the learners and states the algorithm. Four solvers find the same weights:

====================  ===================  ==========================================================
module                method               when it is used
====================  ===================  ==========================================================
``normal_equations``  Cholesky             ``fit`` on dense inputs, since it is the quickest
``sparse``            LSQR                 ``fit`` on sparse inputs, which it keeps sparse
``batch``             Gram-Schmidt QR      the many small samples of an experiment, side by side
``svd``               QR, and then an SVD  whenever one of those gives up, as near a singular matrix;
                                           and in ``penalty_path``, as one SVD serves every penalty
====================  ===================  ==========================================================
"""
