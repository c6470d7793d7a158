from otter.test_files import test_case

OK_FORMAT = False

name = "hard_lagrangian"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(hard_lagrangian, primal_weights, np):
    from mlcourse.checks import call

    X, y = np.array([[1.0, 0], [0, -2], [1, 2]]), np.array([1, -1, 1])
    alpha = np.array([2.0, 1, 0])
    result = call(hard_lagrangian, w=np.array([2.0, 1]), alpha=alpha, X=X, y=y)
    result.diagnose(5.5, -0.5, "Should a constraint that holds raise L or lower it?")
    result.equals(-0.5, "Work out the three margins by hand, then each term of L.")
    result = call(primal_weights, alpha=alpha, X=X, y=y)
    result.equals([2, 2], "Write out the three terms of the sum.")
    result.keeps_inputs()

