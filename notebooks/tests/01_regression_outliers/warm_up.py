from otter.test_files import test_case

OK_FORMAT = False

name = "warm_up"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 1 of 2.")
def test_paper_case(predict, np):
    from mlcourse.checks import call

    result = call(predict, scores=np.array([2.5, -1, 0]))
    result.diagnose([1, -1, 0], [1, -1, 1], "0 is not a label. What should a score of 0 predict?")
    result.equals([1, -1, 1], "Compare entry by entry: only a negative score predicts -1.")

