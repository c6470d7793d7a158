from otter.test_files import test_case

OK_FORMAT = False

name = "mean_over_runs"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(mean_over_runs, np):
    from itertools import cycle

    from mlcourse.checks import call

    def judge(w):
        return {2: 0.9, 3: 0.5, 4: 1.0}[w[0]]

    def run(rng):
        return next(endings)

    for weight, expected, advice in [
        (1, 0.8, "The three runs score 0.9, 0.5 and 1.0."),
        (np.inf, np.nan, "The second run ends at [3, inf], so the setting has diverged."),
    ]:
        endings, rng = cycle(np.array([[2.0, 1], [3, weight], [4, 1]])), np.random.default_rng(0)
        call(mean_over_runs, run=run, judge=judge, runs=3, rng=rng).equals(expected, advice)

