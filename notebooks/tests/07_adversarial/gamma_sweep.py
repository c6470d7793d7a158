from otter.test_files import test_case

OK_FORMAT = False

name = "gamma_sweep"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(gamma_sweep, np):
    from mlcourse.checks import call

    def near(A, B, gamma):
        return 1.0 * (np.abs(np.asarray(A) - np.asarray(B).T) < 1 / gamma)

    def labels(K, y, lam):
        return 1.0 * np.asarray(y)

    X, y, probes = (
        np.array([[0.0], [1], [2]]),
        np.array([1, 1, -1]),
        np.array([[0.1], [0.5], [5], [20]]),
    )
    result = call(
        gamma_sweep, kernel=near, fit=labels, X=X, y=y, lam=0.5, gammas=[0.1, 4.0], probes=probes
    )
    accuracies, shares = result.parts(2)
    accuracies.equals([2 / 3, 1], "Print the three training scores for each gamma.")
    shares.equals([0.25, 0.75], "Print the four scores of the probes for each gamma.")

