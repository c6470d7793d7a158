from otter.test_files import test_case

OK_FORMAT = False

name = "finite_differences"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(finite_differences, np):
    from mlcourse.checks import call

    def f(theta):
        return theta[0] ** 2 + 3 * theta[1]

    result = call(finite_differences, f=f, theta=np.array([1.0, 5]), h=0.1)
    result.diagnose(([2.1, 3], [4, 6]), ([2.1, 3], [2, 3]), "How far apart are the two points?")
    result.equals(([2.1, 3], [2, 3]), "The one-sided estimate comes first. Compare by hand.")

