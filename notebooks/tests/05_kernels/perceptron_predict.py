from otter.test_files import test_case

OK_FORMAT = False

name = "perceptron_predict"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(perceptron_predict, np):
    from mlcourse.checks import call

    K_new, counts, y = np.array([[3.0, 6], [0, 1], [1, 0]]), np.array([2, 1]), np.array([1, -1])
    scores, labels = call(perceptron_predict, K_new=K_new, counts=counts, y=y).parts(2)
    scores.equals([0, -1, 2], "Rebuild w on paper and score the three points with it.")
    labels.diagnose([0, -1, 1], [1, -1, 1], "0 is not a label.")
    labels.equals([1, -1, 1], "Labels are -1 or +1, and a score of 0 predicts +1.")

