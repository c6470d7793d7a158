from otter.test_files import test_case

OK_FORMAT = False

name = "kernel_perceptron"
points = None

@test_case(points=1, hidden=False)
def test_one_pass_on_paper(kernel_perceptron, np):
    from mlcourse.checks import call

    result = call(kernel_perceptron, K=np.array([[1.0, 2], [2, 5]]), y=np.array([1, -1]), passes=1)
    result.diagnose([0, 0], [1, 1], "Nothing was counted. What is the very first score?")
    result.diagnose([1, -1], [1, 1], "A count cannot be negative.")
    result.equals([1, 1], "Print the score at each visit and compare with your paper.")

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 6.")
def test_three_passes_on_paper(kernel_perceptron, np):
    from mlcourse.checks import call

    result = call(kernel_perceptron, K=np.array([[1.0, 2], [2, 5]]), y=np.array([1, -1]), passes=3)
    result.diagnose([1, 1], [3, 2], "An example can be wrong again in a later pass.")
    result.equals([3, 2], "Print the score at each visit and compare with your paper.")

