from otter.test_files import test_case

OK_FORMAT = False

name = "best_setting"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(best_setting, np):
    from mlcourse.checks import call

    values, accuracies = [10, 0.1, 1, 100], [0.9, 0.7, 0.9, np.nan]
    for form in (np.array, list):
        result = call(best_setting, values=form(values), accuracies=form(accuracies))
        result.diagnose(100, 1, "That is the experiment that broke down.")
        result.diagnose(10, 1, "Two values tie. The smaller wins, wherever it stands in the list.")
        result.equals(1, "Return the value itself, not its position or its accuracy.")

