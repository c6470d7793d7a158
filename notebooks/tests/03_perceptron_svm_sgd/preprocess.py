from otter.test_files import test_case

OK_FORMAT = False

name = "preprocess"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(preprocess, np):
    from mlcourse.checks import call

    result = call(
        preprocess,
        train=np.array([[0.0, 255], [102, 255]]),
        validation=np.array([[255.0, 204]]),
        test=np.array([[51.0, 0]]),
    )
    result.parts(3)[2].diagnose([[0, 0]], [[0, -1]], "Whose mean did the test image lose?")
    result.equals(
        ([[-0.2, 0], [0.2, 0]], [[0.8, -0.2]], [[0, -1]]),
        "Print your mean: on this input it should be [0.2, 1].",
    )
    result.keeps_inputs()

