from otter.test_files import test_case

OK_FORMAT = False

name = "perceptron"
points = None

@test_case(points=1, hidden=False)
def test_paper_case(perceptron, np):
    from mlcourse.checks import call

    result = call(perceptron, X=np.array([[3.0, 4], [0, 2], [5, 0]]), y=np.array([1, -1, 1]))
    expected = [0.6, -0.2]
    result.diagnose([0, 0], expected, "w never moved. What is the margin of the very first row?")
    result.diagnose([3, 2], expected, "These are the updates for rows that were not scaled.")
    result.equals(expected, "Print w after each row, and compare with your paper.", atol=1e-5)
    result.keeps_inputs()

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 6 of 8.")
def test_a_blank_image_does_no_harm(perceptron, np):
    from mlcourse.checks import call

    result = call(perceptron, X=np.array([[0.0, 0, 0], [0, 4, 3]]), y=np.array([1, -1]))
    advice = "The first row has length 0. It should leave w as it was."
    result.equals([0, -0.8, -0.6], advice, atol=1e-5)

