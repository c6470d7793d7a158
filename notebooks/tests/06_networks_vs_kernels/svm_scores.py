from otter.test_files import test_case

OK_FORMAT = False

name = "svm_scores"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(svm_scores, np):
    from mlcourse.checks import call

    alpha, y = np.array([0.5, 0.5]), np.array([-1, 1])
    result = call(svm_scores, K_new=np.array([[5.0, 15]]), alpha=alpha, y=y, b=-2.0)
    result.diagnose([8], [3], "Both support vectors voted for +1. Where do their labels come in?")
    result.equals([3], "Work the paper case by hand, bias included.")

