from otter.test_files import test_case

OK_FORMAT = False

name = "ridge_weights"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(ridge_weights, np):
    from mlcourse.checks import call

    result = call(ridge_weights, K=np.array([[1, 0.5], [0.5, 1]]), y=np.array([1, -1]), lam=1.5)
    result.diagnose(
        [2, -2], [0.5, -0.5], "The ridge has had no effect. Which entries should it change?"
    )
    result.equals([0.5, -0.5], "Multiply your answer by the matrix of the system. Is it y?")
    result.keeps_inputs()

