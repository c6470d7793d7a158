from otter.test_files import test_case

OK_FORMAT = False

name = "sweep"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_with_stand_ins(sweep, np):
    from mlcourse.checks import call

    def fit(X, y, C):
        return np.array([C, len(y), 0.0])

    def measure(w, X, y):
        return w[0] / len(y)

    train, validation = (np.ones((4, 3)), np.ones(4)), (np.ones((2, 3)), np.ones(2))
    Cs = np.array([1.0, 2])
    result = call(sweep, fit=fit, measure=measure, Cs=Cs, train=train, validation=validation)
    result.equals(
        ([[1, 4, 0], [2, 4, 0]], [0.25, 0.5], [0.5, 1]),
        "Here fit returns [C, rows, 0] and measure returns C / rows. Which set did each get?",
    )

