from otter.test_files import test_case

OK_FORMAT = False

name = "weighted_dual"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(weighted_dual, weighted_certificate, np):
    from mlcourse.checks import call

    K, y, phi = np.array([[1.0, 3], [3, 9]]), np.array([-1, 1]), np.array([0.5, 4])
    result = call(weighted_dual, K=K, y=y, C=0.5, phi=phi)
    result.equals([0.25, 0.25], "Does your result meet every constraint of the dual?", atol=1e-3)
    result.keeps_inputs()
    result = call(weighted_certificate, alpha=np.full(2, 0.25), b=0.5, K=K, y=y, C=0.5, phi=phi)
    result.equals((0.375, 0.625), "By hand, w is 0.5. Find each slack, then its price.")

