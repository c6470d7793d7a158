from otter.test_files import test_case

OK_FORMAT = False

name = "soft_pieces"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(best_slack, hinge_lambda, soft_lagrangian, np):
    from mlcourse.checks import call

    w, X, y = np.array([0.5, 0.5]), np.array([[1.0, 0], [0, -2], [1, 2]]), np.array([1, -1, 1])
    call(best_slack, w=w, X=X, y=y).equals([0.5, 0, 0], "The margins are 0.5, 1 and 1.5.")
    call(hinge_lambda, C=2.0, n=3).number()
    xi, alpha, beta = np.array([[1.0, 0, 2], [1, 2, 1], [1, 3, 2]])
    result = call(soft_lagrangian, w=w, xi=xi, alpha=alpha, beta=beta, X=X, y=y, C=2.0)
    result.equals(-1.75, "Print the objective and each family of constraint terms separately.")

