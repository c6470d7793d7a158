from otter.test_files import test_case

OK_FORMAT = False

name = "ceiling_sides"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(ceiling_sides, quadratic, np):
    from mlcourse.checks import call

    f, grad = quadratic([[4]], [0], 1)
    result = call(ceiling_sides, f=f, grad=grad, x=np.array([1.0]), y=np.array([3.0]), L=4.0)
    result.diagnose((19, 19), (19, 27), "The last term is half its size. Is it L times a square?")
    result.equals((19, 27), "Here f(x) = 2x^2 + 1. Print the three terms on the right.")

