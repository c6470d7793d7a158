from otter.test_files import test_case

OK_FORMAT = False

name = "soft_dual"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(soft_dual, soft_certificate, np):
    from mlcourse.checks import call

    K, y = np.array([[1.0, 0, 1], [0, 4, -4], [1, -4, 5]]), np.array([1, -1, 1])
    result = call(soft_dual, K=K, y=y, C=0.5)
    result.equals([0.5, 0.25, 0], "Compare your constraints with the dual, one by one.", atol=1e-3)
    result.keeps_inputs()
    result = call(soft_certificate, alpha=np.array([0.5, 0, 0]), K=K, y=y, C=0.5)
    result.equals((0.375, 1.125), "By hand, w is (0.5, 0). What are its three slacks?")

