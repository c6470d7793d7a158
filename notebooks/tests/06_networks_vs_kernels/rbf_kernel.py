from otter.test_files import test_case

OK_FORMAT = False

name = "rbf_kernel"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case_and_a_point_with_itself(rbf_kernel, np):
    from mlcourse.checks import call

    result = call(rbf_kernel, X=np.array([[1.0, 2]]), Z=np.array([[3.0, 1], [1, 2]]), gamma=0.2)
    expected = [[0.3678794412, 1]]
    result.diagnose([[0.6394073192, 1]], expected, "That uses the distance, not its square.")
    result.equals(expected, "The squared distances are 5 and 0. Print yours.")

