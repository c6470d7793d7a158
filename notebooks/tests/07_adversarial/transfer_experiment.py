from otter.test_files import test_case

OK_FORMAT = False

name = "transfer_experiment"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(transfer_experiment, np):
    from mlcourse.checks import call

    def product(A, B):
        return np.outer(A, B)

    def quarter_of_the_labels(K, y, lam):
        return np.asarray(y) / 4

    result = call(
        transfer_experiment,
        kernel=product,
        fit=quarter_of_the_labels,
        X_train=np.array([[1.0], [-1]]),
        y_train=np.array([1, -1]),
        lam=2.0,
        X_test=np.array([[2], [0.4], [-1], [-3]]),
        X_attacked=np.array([[1.5], [-0.1], [-0.5], [-2.5]]),
        y_test=np.array([1, 1, -1, -1]),
    )
    a, clean, attacked = result.parts(3)
    a.equals([0.25, -0.25], "Return what fit gives for the training labels, -1 and +1.")
    clean.equals(1, "The scores should be 1, 0.2, -0.5 and -1.5. Which of them predict +1?")
    attacked.equals(0.75, "Score X_attacked as it is, with the same coefficients.")

