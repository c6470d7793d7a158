from otter.test_files import test_case

OK_FORMAT = False

name = "hard_certificate"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(hard_certificate, np):
    from mlcourse.checks import call

    K, y = np.array([[1.0, 0, 1], [0, 4, -4], [1, -4, 5]]), np.array([1, -1, 1])
    result = call(hard_certificate, alpha=np.array([2.0, 1, 0]), K=K, y=y)
    result.diagnose((-1, 2), (-1, 1), "When w is halved, what happens to the objective?")
    result.equals((-1, 1), "By hand, w is (2, 2). Compare its margins and length with yours.")
    result.keeps_inputs()

