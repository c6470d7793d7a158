from otter.test_files import test_case

OK_FORMAT = False

name = "sampled_gradient"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(sampled_gradient, np):
    from mlcourse.checks import call

    tosses = []

    def run(z):
        tosses.append(np.array(z))
        return np.where(z, 6.0, 2.0)

    rng = np.random.default_rng(0)
    result = call(sampled_gradient, w=np.zeros(2), X=np.array([[1.0, 2]]), run=run, rng=rng)
    once = [z.shape for z in tosses] == [(1,)]
    result.require(once, "one call of run, with z of shape (n,)", "Toss all coins, then call run.")
    branch, expected = ("f", [3, 6]) if tosses[0][0] else ("g", [-1, -2])
    result.equals(expected, f"Your coin chose {branch}. Differentiate the log of its probability.")

