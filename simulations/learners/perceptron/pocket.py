"""The pocket algorithm: PLA for data that no line separates.

1. Start with the weights w = 0.
2. Evaluate E_in(w) on all the examples. If it is the lowest so far, keep w "in the pocket".
3. Pick a misclassified example (x, y), update w <- w + y x as PLA does, and go to step 2.
4. After enough updates, or when no mistake is left, return the weights in the pocket.

Source: Gallant, "Perceptron-based learning algorithms", IEEE Transactions on Neural Networks, 1990,
in the form of Abu-Mostafa, Magdon-Ismail and Lin, *Learning From Data*, 2012, chapter 3.
The estimator is in ``pocket_classifier.py``.
"""

import numpy as np

from simulations.learners.perceptron.examples import Examples, add_example
from simulations.learners.perceptron.jit import inline
from simulations.learners.perceptron.mistakes import NO_MISTAKE, mark_mistakes, pick_marked_mistake
from simulations.learners.perceptron.state import Rules, Run, may_go_on, record_step
from theory.support.arrays import Floats
from theory.support.compiling import each


@inline
def pocket(
    examples: Examples,
    w: Floats,
    best_w: Floats,
    rules: Rules,
    run: Run,
    rng: np.random.Generator,
    log: Floats,
) -> None:
    """Update ``w`` in place, and keep in ``best_w`` the weights with the least error so far."""
    while may_go_on(run):
        error = mark_mistakes(examples, w, rules, run)
        if error < run.least_error:
            run.least_error = error
            for axis in each(len(w)):
                best_w[axis] = w[axis]
        row = pick_marked_mistake(examples, w, error, rules, run, rng)
        record_step(log, run, error, row)
        run.converged = row == NO_MISTAKE
        run.is_over = run.converged or run.updates == rules.max_updates
        if not run.is_over:
            add_example(examples.X, row, rules.learning_rate * examples.y[row], w)  # w <- w + y x
            run.updates += 1
