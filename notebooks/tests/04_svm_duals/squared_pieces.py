from otter.test_files import test_case

OK_FORMAT = False

name = "squared_pieces"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(repair_slack, squared_lagrangian, np):
    from mlcourse.checks import call

    xi = np.array([1.0, -2])
    result = call(repair_slack, xi=xi)
    new = result.array(2)
    result.keeps_inputs()
    result.require(
        new[0] >= 1 and new[1] >= 0 and new @ new < 5,
        "no entry negative or lowered, and a sum of squares below 5",
        "Check the three requirements one at a time.",
    )
    w, alpha, X, y = np.array([0.5]), np.array([3.0, 1]), np.array([[1.0], [3]]), np.array([-1, 1])
    result = call(squared_lagrangian, w=w, b=-1.0, xi=xi, alpha=alpha, X=X, y=y, C=3.0)
    result.equals(8.625, "Both margins are 0.5. Print the objective and the rest separately.")

