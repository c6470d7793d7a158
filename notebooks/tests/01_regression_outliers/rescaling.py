from otter.test_files import test_case

OK_FORMAT = False

name = "rescaling"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(rescale_weights, np):
    from mlcourse.checks import call

    result = call(rescale_weights, w=np.array([1.0, 2]), a=3.0, b=4.0)
    result.equals([7, 6], "Does your line pass through (0, 7) and (1, 13)?")
    result.keeps_inputs()

