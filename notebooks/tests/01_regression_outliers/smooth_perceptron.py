from otter.test_files import test_case

OK_FORMAT = False

name = "smooth_perceptron"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(smooth_step, np):
    from mlcourse.checks import call

    result = call(smooth_step, w=np.array([0, 0.5]), x=np.array([1.0, 2]), y=-1, eta=0.1)
    result.diagnose(
        [-0.2, 0.1], [-0.4, -0.3], "The direction is right, the length is not. Differentiate again."
    )
    result.equals(
        [-0.4, -0.3], "Print the margin, then the gradient, and compare with your derivation."
    )
    result.keeps_inputs()

