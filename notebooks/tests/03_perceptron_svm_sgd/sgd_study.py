from otter.test_files import test_case

OK_FORMAT = False

name = "sgd_study"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 5.")
def test_paper_case(sgd_study, np):
    from mlcourse.checks import call

    def validate(C, eta0, T):
        table = {(1, 0.1, 1000): 0.6, (1, 2, 1000): 0.7, (3, 2, 1000): 0.8, (5, 2, 1000): 0.9}
        return table.get((C, eta0, T), 0.0)

    def choose(values, accuracies):
        return values[-1]

    def fit(C, eta0, T):
        return np.array([C, eta0, T], dtype=float)

    def examine(w):
        return 0.85

    tools = {"validate": validate, "choose": choose, "fit": fit, "examine": examine}
    result = call(sgd_study, **tools, eta0s=np.array([0.1, 2]), Cs=np.array([3.0, 5]))
    curves = {"eta0_curve": [0.6, 0.7], "C_curve": [0.8, 0.9]}
    result.equals(curves, "A 0 here means that validate got a C, eta0 or T outside the plan.")
    result.equals({"eta0": 2, "C": 5}, "Return what choose returned.")
    result.item("w").equals([5, 2, 20000], "This stand-in for fit returns its [C, eta0, T].")
    result.item("test").equals(0.85, "Return what examine returned.")

