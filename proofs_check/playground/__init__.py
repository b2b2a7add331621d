"""The playground: one HTML file that runs this library in a browser, under Pyodide.

``building`` makes the file. ``tools`` runs inside it, and answers each form with pieces of HTML and SVG.
The scripts in ``templates`` only carry text between the two. ``scipy_stand_in`` takes SciPy's place.
"""
