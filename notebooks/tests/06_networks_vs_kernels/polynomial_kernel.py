from otter.test_files import test_case

OK_FORMAT = False

name = "polynomial_kernel"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case_and_a_second_point(polynomial_kernel, np):
    from mlcourse.checks import call

    X, Z = np.array([[1.0, 2]]), np.array([[3.0, -1], [0, -2]])
    result = call(polynomial_kernel, X=X, Z=Z, p=1)
    result.diagnose([[2, -3]], [[1, -4]], "Every entry is 1 too large. What is c by default?")
    result.equals([[1, -4]], "Degree 1 gives the plain dot products.")
    call(polynomial_kernel, X=X, Z=Z, p=3, c=2.0).equals([[27, -8]], "Add c, then take the power.")

