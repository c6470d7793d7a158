from otter.test_files import test_case

OK_FORMAT = False

name = "backprop"
points = None

@test_case(points=2, hidden=False, 
    success_message="Points that remain in hidden tests: 6 of 8.")
def test_paper_case_once_and_repeated(backprop, np):
    from mlcourse.checks import call

    layers = [(np.array([[2.0], [-1]]), np.array([0.0])), (np.array([[4.0]]), np.array([-2.0]))]
    for n, advice in (
        (1, "Work the paper case by hand, and compare layer by layer from the output."),
        (3, "Repeating an example leaves a mean unchanged. Look at how n enters."),
    ):
        H = [np.array([[1.0, 2]] * n), np.array([[0.5]] * n)]
        result = call(backprop, layers=layers, H=H, s=np.zeros(n), t=np.ones(n, int), lam=0.1)
        first, last = result.parts(2)
        last.equals(([[0.15]], [-0.5]), advice)
        first.equals(([[-0.3], [-1.1]], [-0.5]), advice)
        result.keeps_inputs()

