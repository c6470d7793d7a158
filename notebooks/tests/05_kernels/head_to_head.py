from otter.test_files import test_case

OK_FORMAT = False

name = "head_to_head"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(head_to_head, np):
    from mlcourse.checks import call

    x, x_test = np.array([-1.0, 1, 4]), np.array([-2, -0.5, 0.5, 3])
    result = call(
        head_to_head,
        K=np.outer(x, x),
        t=np.array([0, 1, 1]),
        K_test=np.outer(x_test, x),
        t_test=np.array([0, 1, 1, 1]),
        logistic_labels=np.array([1, 0, 0, 1]),
        C=10.0,
    )
    result.item("svm_scores").equals(x_test, "Scores, from a precomputed kernel.", atol=1e-2)
    support = result.item("support")
    support.require(sorted(support.indices(None)) == [0, 1], "0 and 1", "Give their indices.")
    shares = {"svm_accuracy": 0.75, "logistic_accuracy": 0.25, "agreement": 0.5}
    result.equals(shares, "Count the four test points by hand. A share is between 0 and 1.")

