from otter.test_files import test_case

OK_FORMAT = False

name = "parabola"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_reports_the_error_of_its_own_line(best_line, np):
    from mlcourse.checks import call

    call(best_line, a=0.0, b=2.0).equals((2, 0, 0), "A flat parabola is already a line.")
    w0, w1, error = call(best_line, a=5.0, b=2.0).parts(3)
    x = np.linspace(0.0005, 0.9995, 1000)
    measured = np.mean((w0.number() + w1.number() * x - 5 * x**2 - 2) ** 2)
    advice = "That is the error of your own line, measured on a grid. Recheck both parts."
    error.equals(measured, advice, rtol=1e-3)

