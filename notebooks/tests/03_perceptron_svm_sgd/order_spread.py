from otter.test_files import test_case

OK_FORMAT = False

name = "order_spread"
points = None

@test_case(points=1, hidden=False)
def test_paper_case(order_spread, np):
    from itertools import cycle

    from mlcourse.checks import call

    results = cycle([0.9, 0.5, 1.0, 0.7, 0.8])

    def trial(X, y):
        return next(results)

    X, y, rng = np.array([[1.0], [2], [3]]), np.array([1, -1, 1]), np.random.default_rng(0)
    result = call(order_spread, trial=trial, X=X, y=y, n=2, runs=5, rng=rng)
    expected = (0.78, 0.54, 0.98)
    result.diagnose((0.78, 0.5004, 0.5076), expected, "np.percentile counts from 0 to 100.")
    result.equals(expected, "Here trial returns 0.9, 0.5, 1.0, 0.7 and 0.8 in turn.")

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 6.")
def test_a_trial_sees_the_first_rows_with_their_labels(order_spread, np):
    from mlcourse.checks import call

    def trial(X, y):
        return float(np.ravel(X) @ y)

    X = np.array([[1.0], [2], [4], [8], [16], [32]])
    y, rng = np.array([1, -1, -1, 1, 1, -1]), np.random.default_rng(0)
    result = call(order_spread, trial=trial, X=X, y=y, n=4, runs=3, rng=rng)
    advice = "This trial adds up label times row: 1 - 2 - 4 + 8, in any order. What did it get?"
    result.equals((3, 3, 3), advice)
    result.keeps_inputs()

