from otter.test_files import test_case

OK_FORMAT = False

name = "cross_validate"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(cross_validate, np):
    from mlcourse.checks import call

    trained_on = []

    def learn(setting, X_train, y_train, X_new):
        trained_on.append(sorted(np.ravel(X_train).tolist()))
        return np.full(len(X_new), float(np.sum(y_train)))

    X, y = np.arange(5.0).reshape(5, 1), np.array([1, 1, 1, -1, -1])
    folds = [np.array([0, 1, 3]), np.array([2, 4])]
    result = call(cross_validate, learn=learn, setting=1.0, X=X, y=y, folds=folds)
    result.require(
        sorted(trained_on) == [[0, 1, 3], [2, 4]],
        "one fit on the rows 2, 4 and one on the rows 0, 1, 3",
        "Print the rows that you hand to the learner.",
    )
    result.diagnose(0.6, 7 / 12, "That weights the folds by their sizes.")
    result.equals(7 / 12, "Compare each fold with the paper case. What does a score of 0 predict?")

