from otter.test_files import test_case

OK_FORMAT = False

name = "prune_and_refit"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case_with_a_toy_fit(prune_and_refit, np):
    from mlcourse.checks import call

    def toy_fit(X, y, C):
        return np.array([C, len(y) / 6])

    X, y = np.array([[1.0, 0], [0, -2], [1, 2]]), np.array([1, -1, 1])
    place, w, w_refit = call(prune_and_refit, fit=toy_fit, X=X, y=y, C=0.5, tol=1e-6).parts(3)
    place.equals([-1, 0, 1], "The margins are 0.5, 1 and 1.5.")
    w.equals([0.5, 0.5], "The second value is the first fit, to all the examples.")
    w_refit.equals([0.5, 2 / 6], "This toy fit returns (C, rows / 6). What did you pass to it?")

