from otter.test_files import test_case

OK_FORMAT = False

name = "final_exam"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(final_exam, np):
    from mlcourse.checks import call

    def measure(w, X, y):
        return float(X[0] @ w)  # Reads the paper case's accuracies out of the one row of X.

    def choose(values, accuracies):
        return {0.9: 1.0, 0.95: 10.0}.get(max(accuracies), 0.1)

    result = call(
        final_exam,
        measure=measure,
        choose=choose,
        Cs=np.array([0.1, 1, 10]),
        W=np.eye(3),
        validation=(np.array([[0.7, 0.9, 0.8]]), np.array([1])),
        test=(np.array([[0.6, 0.75, 0.95]]), np.array([1])),
    )
    C, w, reported = result.parts(3)
    C.diagnose(10, 1, "That is the test set's favourite. The test set has no vote.")
    C.equals(1, "Pass choose the values of C and their validation accuracies.")
    w.equals([0, 1, 0], "Return the row of W that belongs to the winning C.")
    reported.equals(0.75, "Report the winner's accuracy on the test set.")

