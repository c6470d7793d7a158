from otter.test_files import test_case

OK_FORMAT = False

name = "dual_step"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(dual_step, np):
    from mlcourse.checks import call

    a, K, t = np.array([np.log(3), 0]), np.array([[1.0, 1], [1, 2]]), np.array([1, 0])
    result = call(dual_step, a=a, K=K, t=t, eta=2.0)
    result.equals(
        [1.5986122887, -1.5], "Turn your result into weights and compare with Exercise 17."
    )
    result.keeps_inputs()

