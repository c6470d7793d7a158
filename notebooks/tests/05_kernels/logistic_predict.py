from otter.test_files import test_case

OK_FORMAT = False

name = "logistic_predict"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(logistic_predict, np):
    from mlcourse.checks import call

    K_new, a = np.array([[1.0, 0], [1, 1], [0, 2]]), np.log(3) * np.array([1, -1])
    probabilities, labels = call(logistic_predict, K_new=K_new, a=a).parts(2)
    probabilities.equals([0.75, 0.5, 0.1], "Work the paper case by hand and compare.")
    labels.diagnose([1, 1, -1], [1, 1, 0], "In this section the labels are 0 and 1.")
    labels.equals([1, 1, 0], "A probability of exactly one half predicts 1.")

