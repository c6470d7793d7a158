# %% [raw]
# # ASSIGNMENT CONFIG
# name: 03_perceptron_svm_sgd
# init_cell: false
# export_cell: false
# show_question_points: true
# tests:
#   files: true
#   ok_format: false

# %% [markdown]
# # Lesson 3: Zero or eight? The Perceptron, the SVM and SGD
#
# A sorting machine reads a postcode and hesitates over one digit. It is round and closed, so it is a 0 or an 8, and the letter goes to one end of the country or the other. You have to settle the matter with the simplest classifier there is: give each of the 784 pixels a weight, add up the weighted ink, and look at the sign.
#
# Everything then hangs on 784 numbers, and you will find them in three ways. The **Perceptron** reads each example once and learns only from its mistakes. The **support vector machine** (SVM) says what the best weights are and pays a solver to find them. **Stochastic gradient descent** (SGD) chases the SVM's goal with steps as cheap as the Perceptron's. Because there is one weight per pixel, every classifier you train is also a picture, and you can look at what it has learnt.
#
# **Goals.** After this lesson you can
#
# - implement the Perceptron, bound its mistakes, and measure how much it owes to luck;
# - read a linear classifier as an image, and use the image to explain its errors;
# - say what the SVM's $C$ does, all the way from $10^{-10}$ to $10^{10}$;
# - derive SGD for the hinge loss, tune it, and tell a correct optimiser from a merely accurate one;
# - choose on validation data and test once, so that the number you report can be believed.
#
# **Prerequisites.** Inner products and the Cauchy–Schwarz inequality; gradients and convexity (Lesson 2); NumPy indexing and broadcasting.
#
# **Expected time.** About 7 hours.

# %% [markdown]
# <!-- COURSE FRONT MATTER -->

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC

from mlcourse import datasets, plots

plots.use_style()

# %% [markdown]
# ## 1. The digits
#
# We use every 0 and every 8 in MNIST, the database of handwritten digits by LeCun, Cortes and Burges. They come in three parts, and each part has one job.
#
# | Part | Taken from | Its job |
# |---|---|---|
# | training | the first 50,000 rows of the official training file | to fit weights |
# | validation | the other 10,000 rows of that file | to choose settings such as $C$ |
# | test | the official test file | to measure a finished classifier, and never to choose one |
#
# **Conventions for the whole lesson.** A data matrix `X` has shape $(n, d)$, with one example $x_i$ per row. The label $y_i$ is $+1$ for an 8 and $-1$ for a 0. Weights `w` have shape $(d,)$, and there is no intercept. We call $w\cdot x_i$ the *score* of an example and $y_i\,w\cdot x_i$ its *margin*. Your functions receive NumPy arrays of any size, not only digits, and must leave them unchanged.

# %%
digits = {"negative": 0, "positive": 8}
pixels_train, y_train = datasets.mnist("train", **digits, rows=slice(50_000))
pixels_val, y_val = datasets.mnist("train", **digits, rows=slice(50_000, None))
pixels_test, y_test = datasets.mnist("test", **digits)
for part, labels in [("training", y_train), ("validation", y_val), ("test", y_test)]:
    print(f"{part:>10}: {len(labels):,} images, of which {np.sum(labels == 1):,} are 8s")

fig, axes = plt.subplots(2, 10, figsize=(10, 2.7))
for ax, pixels, label in zip(axes.flat, pixels_train, y_train):
    plots.digit(ax, pixels, f"$y = {label:+d}$")
fig.suptitle("The first twenty training images")
plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: preprocess
# points: [1, 2]

# %% [markdown]
# ### Exercise 1: Centre the pixels
#
# Without an intercept, the boundary $w\cdot x = 0$ has to pass through the origin, and the origin of raw pixel space is a blank page, far from any digit. So we move the origin into the middle of the data. An image $p$, with pixels from 0 to 255, becomes
#
# $$x = \frac{p}{255} - \mu,$$
#
# where $\mu$, of shape $(d,)$, is the mean of $p/255$ over the **training** images. The same $\mu$ serves all three parts: it belongs to the classifier, which must be able to read one new digit by itself.
#
# *On paper first:* training images $(0, 255)$ and $(102, 255)$ give $\mu = (0.2, 1)$. The test image $(51, 0)$ becomes $(0, -1)$.
#
# <details><summary>Hint</summary>
#
# $\mu$ has one entry per pixel. Which axis must the mean remove?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def preprocess(train, validation, test):
    """Return the three matrices, scaled and centred, as a tuple in the same order.

    Each holds pixels from 0 to 255, with d columns and its own number of rows.
    """
    # BEGIN SOLUTION
    mu = np.mean(train / 255, axis=0)
    return tuple(part / 255 - mu for part in (train, validation, test))
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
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


# %%
# HIDDEN
def test_every_part_loses_the_training_mean(preprocess):
    from mlcourse.checks import call, seeded

    rng = seeded(301)
    train, validation, test = (rng.integers(0, 240, (n, 5)).astype(float) for n in (7, 4, 3))
    result = call(preprocess, train=train, validation=validation, test=test)
    result.equals(reference.preprocess(train, validation, test), "One mean, from training.")
    result.keeps_inputs()


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("preprocess"):
    X_train, X_val, X_test = map(np.asarray, preprocess(pixels_train, pixels_val, pixels_test))
    train, validation, test = (X_train, y_train), (X_val, y_val), (X_test, y_test)

    fig, axes = plt.subplots(1, 3, figsize=(8, 3))
    plots.digit(axes[0], pixels_train[y_train == -1].mean(axis=0), "The average 0")
    plots.digit(axes[1], pixels_train[y_train == 1].mean(axis=0), "The average 8")
    plots.digit(axes[2], pixels_train[1] / 255 - X_train[1], r"What you subtracted: $\mu$")
    plt.show()

# %% [markdown]
# Before you read on, compare the two averages. If you could ask about the ink in just one pixel, which would you pick? You will soon see whether the algorithms agree.

# %% [raw]
# # BEGIN QUESTION
# name: accuracy
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 2: Accuracy
#
# The classifier predicts
#
# $$\hat y = \begin{cases} +1 & \text{if } w\cdot x \ge 0,\\ -1 & \text{otherwise.}\end{cases}$$
#
# Its *accuracy* is the fraction of examples with $\hat y_i = y_i$, a number from 0 to 1. Note the tie: a score of exactly 0 predicts $+1$. This is no idle case, since every method below starts from $w = 0$.
#
# *On paper first:* with $w = (1, -1)$, the rows $(2, 1)$, $(0, 3)$, $(1, 1)$, $(3, 1)$ and labels $+1, -1, +1, -1$, the accuracy is $0.75$.
#
# <details><summary>Hint</summary>
#
# What does `np.sign` return for 0? Is that a label?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def accuracy(w, X, y):
    """Return the fraction of rows that w labels correctly. w: (d,). X: (n, d). y: (n,)."""
    # BEGIN SOLUTION
    return np.mean(np.where(X @ w >= 0, 1, -1) == y)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(accuracy, np):
    from mlcourse.checks import call

    X, y = np.array([[2.0, 1], [0, 3], [1, 1], [3, 1]]), np.array([1, -1, 1, -1])
    result = call(accuracy, w=np.array([1.0, -1]), X=X, y=y)
    result.diagnose(75, 0.75, "Return a fraction, not a percentage.")
    result.diagnose(0.5, 0.75, "The third row scores exactly 0. What does that predict?")
    result.equals(0.75, "Print your predictions beside the labels.")


# %%
# HIDDEN
def test_counts_agreements_with_the_labels(accuracy, np):
    from mlcourse.checks import call, seeded

    rng = seeded(302)
    w, X, y = rng.normal(size=4), rng.normal(size=(37, 4)), rng.choice([-1, 1], 37, p=[0.3, 0.7])
    X[:3], y[:3] = 0, 1
    call(accuracy, w=w, X=X, y=y).equals(reference.accuracy(w, X, y), "A fraction of the rows.")


# %%
# HIDDEN
def test_only_a_score_of_exactly_zero_is_a_tie(accuracy, np):
    from mlcourse.checks import call

    X = np.array([[0.0, 1], [0, 2], [0, 3], [0, 4], [-1, 0], [-2, 0], [-3, 0], [-4, 0], [1, 0]])
    y = np.array([1, 1, 1, -1, -1, -1, -1, -1, 1])
    call(accuracy, w=np.array([1e-12, 0]), X=X, y=y).equals(8 / 9, "Zero predicts +1.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 2. The Perceptron: learn from your mistakes

# %% [raw]
# # BEGIN QUESTION
# name: perceptron
# points: [1, 1, 2, 2, 2]
# syllabus: {PER-1: "Implement one pass of the Perceptron on rows scaled to unit length."}

# %% [markdown]
# ### Exercise 3: One pass of the Perceptron
#
# Rosenblatt's rule of 1958 leaves the weights alone until they get an example wrong, and then nudges them towards it. First scale each row to unit length, $u_i = x_i/\lVert x_i\rVert$, so that a heavily inked digit has no louder voice than a faint one. A row of zeros stays a row of zeros. Then start from $w = 0$ and visit the rows **once, in the order given**:
#
# $$\text{if } y_i\,w\cdot u_i \le 0:\qquad w \leftarrow w + y_i u_i .$$
#
# In training, a margin of exactly 0 counts as a mistake, whatever the label. Return the final $w$ as it is. (When we predict there is no need to scale: dividing a row by its length cannot change the sign of its score.)
#
# *On paper first:* the rows $(3, 4)$, $(0, 2)$, $(5, 0)$ with labels $+1, -1, +1$ cause two updates and end at $w = (0.6, -0.2)$.
#
# <details><summary>Hint</summary>
#
# The scaling can be done for all rows at once (look up `axis` and `keepdims` in `np.linalg.norm`). The pass cannot, because each step needs the one before. What could you safely divide a zero row by?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def perceptron(X, y):
    """Return the (d,) weights after one pass. X: (n, d), not yet scaled. y: (n,), -1 or +1."""
    # BEGIN SOLUTION
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    U = X / np.where(lengths > 0, lengths, 1)
    w = np.zeros(X.shape[1])
    for u, label in zip(U, y):
        if label * (w @ u) <= 0:
            w += label * u
    return w
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(perceptron, np):
    from mlcourse.checks import call

    result = call(perceptron, X=np.array([[3.0, 4], [0, 2], [5, 0]]), y=np.array([1, -1, 1]))
    expected = [0.6, -0.2]
    result.diagnose([0, 0], expected, "w never moved. What is the margin of the very first row?")
    result.diagnose([3, 2], expected, "These are the updates for rows that were not scaled.")
    result.equals(expected, "Print w after each row, and compare with your paper.", atol=1e-5)
    result.keeps_inputs()


# %%
def test_a_blank_image_does_no_harm(perceptron, np):
    from mlcourse.checks import call

    result = call(perceptron, X=np.array([[0.0, 0, 0], [0, 4, 3]]), y=np.array([1, -1]))
    advice = "The first row has length 0. It should leave w as it was."
    result.equals([0, -0.8, -0.6], advice, atol=1e-5)


# %%
# HIDDEN
def test_makes_one_pass_in_the_given_order(perceptron):
    from mlcourse.checks import call, seeded

    rng = seeded(303)
    X, y = rng.normal(size=(30, 4)), rng.choice([-1, 1], 30, p=[0.35, 0.65])
    result = call(perceptron, X=X, y=y)
    # Here and below, the tolerance admits a tiny constant added to each length.
    result.equals(reference.perceptron(X, y), "One pass, in order.", atol=1e-3)
    result.keeps_inputs()


# %%
# HIDDEN
def test_the_length_of_a_row_does_not_matter(perceptron):
    from mlcourse.checks import call, seeded

    rng = seeded(304)
    X, y = rng.normal(size=(16, 3)), rng.choice([-1, 1], 16)
    X[[0, 7]] = 0
    stretched = X * 10 ** rng.uniform(-2, 2, (16, 1))
    result = call(perceptron, X=stretched, y=y)
    result.equals(reference.perceptron(X, y), "Unit rows; zero rows stay zero.", atol=1e-3)


# %%
# HIDDEN
def test_a_zero_margin_is_a_mistake_for_either_label(perceptron, np):
    from mlcourse.checks import call, seeded

    rng = seeded(305)
    X = np.vstack([np.diag([2.0, 0.5, 3, 4]), np.zeros(4), rng.normal(size=(14, 4))])
    y = np.concatenate([[-1, 1, -1, 1], rng.choice([-1, 1], 15)])
    call(perceptron, X=X, y=y).equals(reference.perceptron(X, y), "Ties update.", atol=1e-3)


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: order_spread
# points: [1, 1, 2, 1, 1]
# syllabus: {PER-2: "Measure a learning curve, with percentiles over random orders of the same examples."}

# %% [markdown]
# ### Exercise 4: How much is luck?
#
# Show the Perceptron the same examples in another order and it returns other weights. One run is therefore an anecdote, and we want the distribution.
#
# You are given `trial(X, y)`, which trains on the rows in the order it receives them and returns an accuracy. Call it `runs` times, each time on the **first $n$** examples in a fresh random order drawn from `rng`. Return the mean of the accuracies and their 5th and 95th percentiles, as `np.percentile` computes them by default.
#
# From here on, an exercise that needs earlier work receives it as an argument, as `trial` is here. Always call the argument, not your own function by name: then a slip in one exercise cannot cost you points in another.
#
# *On paper first:* the accuracies $0.9, 0.5, 1.0, 0.7, 0.8$ have mean $0.78$. The 5th percentile lies a fifth of the way from the lowest to the next, at $0.54$, and the 95th is $0.98$.
#
# <details><summary>Hint</summary>
#
# Shuffle positions, not data. One array of positions can then keep the images and their labels together.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def order_spread(trial, X, y, n, runs, rng):
    """Return (mean, 5th percentile, 95th percentile) of `trial` over `runs` random orders.

    trial(X, y) takes (n, d) rows and their (n,) labels. X and y here hold n examples or more.
    """
    # BEGIN SOLUTION
    orders = [rng.permutation(n) for _ in range(runs)]
    results = [trial(X[order], y[order]) for order in orders]
    return np.mean(results), np.percentile(results, 5), np.percentile(results, 95)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(order_spread, np):
    from itertools import cycle

    from mlcourse.checks import call

    results = cycle([0.9, 0.5, 1.0, 0.7, 0.8])

    def trial(X, y):
        return next(results)

    X, y, rng = np.array([[1.0], [2], [3]]), np.array([1, -1, 1]), np.random.default_rng(0)
    result = call(order_spread, trial=trial, X=X, y=y, n=2, runs=5, rng=rng)
    expected = (0.78, 0.54, 0.98)
    result.diagnose((0.78, 0.5004, 0.5076), expected, "np.percentile counts from 0 to 100.")
    result.equals(expected, "Here trial returns 0.9, 0.5, 1.0, 0.7 and 0.8 in turn.")


# %%
def test_a_trial_sees_the_first_rows_with_their_labels(order_spread, np):
    from mlcourse.checks import call

    def trial(X, y):
        return float(np.ravel(X) @ y)

    X = np.array([[1.0], [2], [4], [8], [16], [32]])
    y, rng = np.array([1, -1, -1, 1, 1, -1]), np.random.default_rng(0)
    result = call(order_spread, trial=trial, X=X, y=y, n=4, runs=3, rng=rng)
    advice = "This trial adds up label times row: 1 - 2 - 4 + 8, in any order. What did it get?"
    result.equals((3, 3, 3), advice)
    result.keeps_inputs()


# %%
# HIDDEN
def test_summarises_fresh_orders_of_the_first_examples(order_spread, np):
    from mlcourse.checks import call, seeded

    rng, seen, results = seeded(306), [], []
    X, y = rng.normal(size=(17, 2)), rng.permutation([-1] * 8 + [1] * 9)

    def trial(X, y):
        seen.append(tuple(map(tuple, np.column_stack([X, y]).tolist())))
        results.append(rng.random())
        return results[-1]

    result = call(order_spread, trial=trial, X=X, y=y, n=12, runs=6, rng=seeded(307))
    first = sorted(map(tuple, np.column_stack([X, y])[:12].tolist()))
    result.require(len(seen) == len(set(seen)) == 6, "6 different orders", "Shuffle each run.")
    result.require(all(sorted(rows) == first for rows in seen), "the first 12 examples", "Permute.")
    result.equals((np.mean(results), *np.percentile(results, [5, 95])), "Mean, 5th, 95th.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_n_may_be_the_whole_set(order_spread, np):
    from mlcourse.checks import call, seeded

    rng, results = seeded(308), []
    X, y = rng.normal(size=(11, 3)), rng.permutation([-1] * 5 + [1] * 6)

    def trial(X, y):
        results.append(np.arange(len(y)) @ np.asarray(X)[:, 0] + y @ np.asarray(X)[:, 1])
        return results[-1]

    result = call(order_spread, trial=trial, X=X, y=y, n=11, runs=3, rng=seeded(309))
    result.require(len(results) == len(set(results)) == 3, "3 different orders", "Shuffle.")
    result.equals((np.mean(results), *np.percentile(results, [5, 95])), "Mean, 5th, 95th.")


# %%
# HIDDEN
def test_the_generator_decides_the_orders(order_spread, np):
    from mlcourse.checks import call, seeded

    X, y = seeded(310).normal(size=(14, 2)), np.array([-1, 1] * 7)

    def trial(X, y):
        return np.arange(len(y)) @ np.asarray(X)[:, 0]

    first, again, other = [
        call(order_spread, trial=trial, X=X, y=y, n=12, runs=2, rng=seeded(stream))
        for stream in (311, 311, 312)
    ]
    again.equals(first.array(3), "The same seed, the same result.")
    other.require(other.array(3)[0] != first.array(3)[0], "other orders", "Draw from rng.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Now at full size: seven values of $n$ and 100 orders of each. We may score these runs on the test set, because we only describe them and choose nothing.

# %%
if grader.ready("preprocess", "accuracy", "perceptron", "order_spread"):

    def perceptron_trial(X, y):
        return accuracy(np.asarray(perceptron(np.asarray(X), np.asarray(y))), *test)

    sizes, rng = [5, 10, 50, 100, 500, 1000, 5000], np.random.default_rng(0)
    learning_curve = 100 * np.array(
        [
            order_spread(perceptron_trial, *train, size, 100, rng)
            for size in plots.progress(sizes, "Training sizes")
        ]
    )
    print(f"\n{'n':>6}{'mean':>8}{'5th':>8}{'95th':>8}   (test accuracy, %)")
    for size, row in zip(sizes, learning_curve):
        print(f"{size:>6}" + "".join(f"{value:>8.1f}" for value in row))

    fig, ax = plt.subplots()
    ax.plot(sizes, learning_curve[:, 0], "o-", label="mean of 100 orders")
    ax.fill_between(sizes, *learning_curve[:, 1:].T, alpha=0.2, label="5th to 95th percentile")
    ax.set(xscale="log", xlabel="training examples $n$", ylabel="test accuracy (%)")
    ax.set_title("The Perceptron's learning curve")
    ax.legend(loc="lower right")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: reading_the_curve
# manual: true
# points: 3
# rubric:
#   - {id: trend, points: 1, text: "The mean rises with diminishing returns and the band narrows, with figures from the table."}
#   - {id: order, points: 1, text: "Order decides which examples cause updates; with few updates, each is a large share of w."}
#   - {id: subset, points: 1, text: "The band leaves out the choice of examples, which matters most at small n; fresh subsets would include it."}

# %% [markdown]
# ### Question 5: Reading the learning curve
#
# **(a)** Describe how the mean and the band change with $n$, quoting your table.
#
# **(b)** All 100 runs at one $n$ see exactly the same images. Why do they disagree, and why most of all when $n$ is small?
#
# **(c)** A colleague concludes: "Give the Perceptron any ten digits, and nine times in ten its accuracy will fall in this band." What is wrong with that, and what experiment would support such a claim?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The mean climbs from 76 % at $n = 5$ to about 97 % at $n = 100$. Fifty times as much data then buys only two more points, to 98.8 %. The band shrinks from over 20 points wide to about one.
#
# **(b)** The final $w$ is a signed sum of the examples that were mistakes *when their turn came*, and the order decides which those are. For small $n$ the sum has only two or three terms, so exchanging one turns $w$ a long way. For large $n$ it has many terms, $w$ is long, and one more unit vector turns it little.
#
# **(c)** The band measures the luck of the order for one fixed set of ten images. It says nothing about the luck of the draw: ten other images might be untypical, or nearly all of one class. To support the claim, draw a new random subset of ten for every run and take the percentiles of those accuracies.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: as_image
# points: [1, 2]

# %% [markdown]
# ### Exercise 6: Weights as a picture
#
# An image was flattened into a vector one row after another, so the pixel in row $r$ and column $c$ of an image `width` pixels wide sits at position
#
# $$j = r\cdot\text{width} + c,$$
#
# counting from 0. Weight $w_j$ multiplies that pixel and no other. Put each weight back in its pixel's place. The length of `w` is a multiple of `width`, but the image need not be square.
#
# *On paper first:* $w = (1, -2, 3, 4, 5, -6)$ with width 3 has the top row $(1, -2, 3)$ and the bottom row $(4, 5, -6)$.
#
# <details><summary>Hint</summary>
#
# No loop is needed. NumPy stores a matrix in just this order.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def as_image(w, width):
    """Return the (d,) vector w as a matrix of shape (d / width, width)."""
    # BEGIN SOLUTION
    return np.reshape(w, (-1, width))
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(as_image, np):
    from mlcourse.checks import call

    result = call(as_image, w=np.array([1.0, -2, 3, 4, 5, -6]), width=3)
    expected = [[1, -2, 3], [4, 5, -6]]
    result.diagnose([[1, 3, 5], [-2, 4, -6]], expected, "This fills columns first. Fill rows.")
    result.equals(expected, "The first `width` weights make the top row.")


# %%
# HIDDEN
def test_each_weight_returns_to_its_pixel(as_image):
    from mlcourse.checks import call, seeded

    for size, width in [(28, 4), (25, 5)]:
        w = seeded(313).normal(size=size)
        call(as_image, w=w, width=width).equals(reference.as_image(w, width), "Row by row.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("preprocess", "accuracy", "perceptron", "as_image"):
    w_perceptron = np.asarray(perceptron(*train))
    for part, examples in [("training", train), ("validation", validation), ("test", test)]:
        print(f"{part:>10} accuracy: {accuracy(w_perceptron, *examples):.2%}")

    fig, ax = plt.subplots(figsize=(4.8, 3.9))
    plots.signed_image(ax, as_image(w_perceptron, 28), "The Perceptron after all 9,774 images")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: worst_errors
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 7: The worst errors
#
# An accuracy says how often a classifier fails. To learn why, look at the failures, starting with those it was surest about.
#
# Among the examples that $w$ **misclassifies** (by the prediction rule of Exercise 2), find the $k$ with the lowest margin $y_i\,w\cdot x_i$, lowest first. If there are fewer than $k$ errors, take them all. Return their row numbers in `X` and their pictures. Scores come from the centred `X`, but people read ink, so the pictures are the matching rows of `pixels`.
#
# *On paper first:* $w = (1, 0)$, the rows $(2, 5)$, $(1, 1)$, $(-3, 0)$, $(-1, 2)$ and the labels $+1, -1, +1, -1$ give the margins $2, -1, -3, 1$. For $k = 3$ the row numbers are $2, 1$.
#
# <details><summary>Hint</summary>
#
# `np.flatnonzero` and `np.argsort` both return positions. After each step, ask yourself: positions in which array?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def worst_errors(w, X, y, pixels, k):
    """Return (rows, pictures): m <= k integer row numbers, and those (m, d) rows of `pixels`.

    pixels: (n, d), the images of X as they were before preprocessing.
    """
    # BEGIN SOLUTION
    scores = X @ w
    wrong = np.flatnonzero((scores >= 0) != (y == 1))
    rows = wrong[np.argsort((y * scores)[wrong])][:k]
    return rows, pixels[rows]
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(worst_errors, np):
    from mlcourse.checks import call

    X, y = np.array([[2.0, 5], [1, 1], [-3, 0], [-1, 2]]), np.array([1, -1, 1, -1])
    pixels = np.array([[50.0, 80], [40, 40], [0, 30], [20, 50]])
    rows, pictures = call(worst_errors, w=np.array([1.0, 0]), X=X, y=y, pixels=pixels, k=3).parts(2)
    rows.diagnose([2, 1, 3], [2, 1], "Row 3 is classified correctly. Return only errors.")
    rows.equals([2, 1], "Give row numbers in X, with the lowest margin first.")
    rows.indices(2)
    pictures.equals([[0, 30], [40, 40]], "Take the pictures from pixels, in the order of rows.")


# %%
# HIDDEN
def test_returns_the_surest_errors_in_their_own_pixels(worst_errors, np):
    from mlcourse.checks import call, seeded

    rng = seeded(314)
    w, X, pixels = rng.normal(size=3), rng.normal(size=(24, 3)), rng.uniform(0, 255, (24, 3))
    y = np.where(X @ w > 0, 1, -1) * rng.permutation([-1] * 10 + [1] * 14)
    result = call(worst_errors, w=w, X=X, y=y, pixels=pixels, k=5)
    result.equals(reference.worst_errors(w, X, y, pixels, 5), "Lowest margins first.")
    result.parts(2)[0].indices(5)


# %%
# HIDDEN
def test_a_zero_score_is_an_error_only_for_a_negative_label(worst_errors, np):
    from mlcourse.checks import call, seeded

    X = np.array([[0.0, 1], [0.5, 1], [0, 2], [-0.2, 1], [0.3, 0], [-4, 1]])
    y, pixels = np.array([1, 1, -1, 1, -1, -1]), seeded(315).uniform(0, 255, (6, 2))
    result = call(worst_errors, w=np.array([1.0, 0]), X=X, y=y, pixels=pixels, k=5)
    result.equals(([4, 3, 2], pixels[[4, 3, 2]]), "Zero predicts +1; only errors count.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# The score is a sum of 784 terms $w_j x_j$, so it too can be drawn. Under each error below is that picture of the evidence: red pixels pushed the score up and blue pixels pushed it down. The pixels are centred, so ink that is *missing* from its usual place counts as evidence too.

# %%
if grader.ready("preprocess", "accuracy", "perceptron", "as_image", "worst_errors"):
    error_rows, error_pictures = worst_errors(w_perceptron, *test, pixels_test, 8)

    fig, axes = plt.subplots(2, 8, figsize=(11, 3.7))
    for (upper, lower), row, picture in zip(axes.T, error_rows, error_pictures):
        truth = "an 8" if y_test[row] == 1 else "a 0"
        plots.digit(upper, picture, f"no. {row}: {truth}")
        evidence = w_perceptron * X_test[row]
        shown = lower.imshow(as_image(evidence, 28), cmap="RdBu_r", vmin=-0.8, vmax=0.8)
        lower.set(title=f"score {evidence.sum():+.1f}", xticks=[], yticks=[])
        lower.spines[:].set_visible(True)
    fig.colorbar(shown, ax=axes[1], label="$w_j x_j$", shrink=0.8, pad=0.01, aspect=10)
    fig.suptitle("The Perceptron's worst test errors, and the evidence that misled it")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: reading_the_weights
# manual: true
# points: 5
# rubric:
#   - {id: centre, points: 1, text: "Positive weights in the centre, where an 8 crosses itself and a 0 is hollow."}
#   - {id: flanks, points: 1, text: "Negative weights to the left and right, on the sides of a 0; the border is near zero because it never varies."}
#   - {id: figure, points: 1, text: "Quotes the test accuracy, about 99 %, because those images played no part in training."}
#   - {id: eight, points: 1, text: "Explains a misread 8 by ink on the negative flanks or a waist that misses the centre."}
#   - {id: zero, points: 1, text: "Explains a misread 0 by ink in the positive centre or missing from the flanks."}
# syllabus:
#   PER-3: "Draw the Perceptron's weights as an image and relate their signs to the two digits."
#   PER-4: "Report the accuracy of the fully trained Perceptron on unseen digits."
#   PER-5: "Find misclassified test digits and explain them from the weights."

# %% [markdown]
# ### Question 8: What did it learn?
#
# **(a)** Where are the weights clearly positive, where clearly negative, and where close to zero? Explain each from the way the two digits are written.
#
# **(b)** Three accuracies were printed above the picture of the weights. Which would you quote to the post office, and why?
#
# **(c)** Pick one misread 8 and one misread 0, by number. Use the weights and the evidence to explain each error.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The weights are positive in a patch at the centre, where the strokes of an 8 cross and a 0 has its hole. They are negative to the left and right of that patch, where the sides of a 0 pass and an 8 is pinched in. Round the border they are zero or nearly so: almost no image has ink there, so the centred pixel is about 0 in every update. The classifier asks, in effect, "is there ink in the middle rather than at the sides?"
#
# **(b)** The test accuracy, 98.9 %. The training accuracy is measured on the very images that shaped $w$, so it is no fair guide to new digits, even though here it happens to be the lower of the two. (As nothing has been tuned yet, the validation figure is also an honest estimate, but the test set is the one kept for reporting.)
#
# **(c)** No. 537 is an 8 with a small head and a very wide lower loop. Its waist lies above the positive patch, the hole of the loop covers the centre, and the loop's right side runs through the negative flank: to these weights it is a 0. No. 929 is a 0 with a blot that reaches into its hole, and no. 1288 is a 0 so narrow and slanted that its sides cross the centre and miss the flanks. Both collect the evidence of an 8. A linear classifier knows where ink is, and cannot count loops.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: mistake_bound
# manual: true
# points: 4
# rubric:
#   - {id: progress, points: 1, text: "Each update adds at least rho to the inner product of w with v."}
#   - {id: growth, points: 2, text: "Expands the squared norm, and uses the mistake condition and the unit length to bound its growth by 1."}
#   - {id: combine, points: 1, text: "Joins the two bounds by Cauchy-Schwarz and solves for M."}

# %% [markdown]
# ### Question 9: Why so few mistakes are enough
#
# The Perceptron never looks at an example twice, so why does it work? Suppose that some unit vector $v$ separates the unit-length rows with room to spare: $y_i\,v\cdot u_i \ge \rho > 0$ for every $i$. Let $w$ be the Perceptron's weights after $M$ updates. Show that
#
# $$w\cdot v \ge M\rho \qquad\text{and}\qquad \lVert w\rVert^2 \le M,$$
#
# and deduce that $M \le 1/\rho^2$, whatever the order, the number of examples or the number of pixels.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# Both quantities are 0 at the start, and change only at an update $w' = w + y_i u_i$.
#
# *Progress.* $w'\cdot v = w\cdot v + y_i\,v\cdot u_i \ge w\cdot v + \rho$. After $M$ updates, $w\cdot v \ge M\rho$.
#
# *Slow growth.* $\lVert w'\rVert^2 = \lVert w\rVert^2 + 2y_i\,w\cdot u_i + \lVert u_i\rVert^2 \le \lVert w\rVert^2 + 1$, because an update happens only when $y_i\,w\cdot u_i \le 0$, and $\lVert u_i\rVert = 1$. After $M$ updates, $\lVert w\rVert^2 \le M$.
#
# By Cauchy–Schwarz and $\lVert v\rVert = 1$,
#
# $$M\rho \le w\cdot v \le \lVert w\rVert \le \sqrt M .$$
#
# For $M > 0$, divide by $\rho\sqrt M$ and square to get $M \le 1/\rho^2$. For $M = 0$ there is nothing to prove.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 3. The SVM: ask for room to spare
#
# Room to spare is what makes a problem easy, yet the Perceptron never asks for any: a margin of 0.001 satisfies it. The SVM asks for a margin of at least 1 from every example, with weights as short as possible, and pays for each shortfall with the *hinge loss*:
#
# $$\min_w\quad \tfrac12\lVert w\rVert^2 + C\sum_{i=1}^n \max(0,\; 1 - y_i\,w\cdot x_i).$$
#
# A margin of 1 means a distance of $1/\lVert w\rVert$ from the boundary, so short weights mean a wide empty band between the classes. The number $C > 0$ sets the exchange rate between the two terms. Note that the hinge losses are **summed**. From now on the rows are the centred pixels, not scaled to unit length. The scale matters: on pixels from 0 to 255, the same classifier would need a $C$ that is $255^2$ times smaller.

# %% [raw]
# # BEGIN QUESTION
# name: fit_svm
# points: [1, 2, 2]

# %% [markdown]
# ### Exercise 10: Make the library solve your problem
#
# scikit-learn's [`LinearSVC`](https://scikit-learn.org/stable/modules/generated/sklearn.svm.LinearSVC.html) can minimise exactly this objective, but with its default settings it minimises a different one, and does not tell you. Read its documentation (`LinearSVC?` in a cell shows it) and set it up for the problem above: the plain hinge loss and no intercept.
#
# Its solver makes passes over the data in random order, until it converges or has made `max_iter` of them. Set `random_state=0` so that a fit can be repeated, and leave the tolerance alone. Return the weights and the number of passes that it really made. Do not silence its warnings: we shall want to hear them.
#
# *On paper first:* in one dimension, take $x = 2$ with label $+1$, $x = -1$ with label $-1$, and $C = 0.25$. Sketch the objective. Its minimum is at the kink $w = 0.5$.
#
# <details><summary>Hint</summary>
#
# Two defaults have to change. What a fit found is stored in attributes whose names end in an underscore; check their shapes.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def fit_svm(X, y, C, max_iter):
    """Return (w, passes): the (d,) weights, and the number of passes that the solver made."""
    # BEGIN SOLUTION
    model = LinearSVC(C=C, loss="hinge", fit_intercept=False, max_iter=max_iter, random_state=0)
    model.fit(X, y)
    return model.coef_[0], model.n_iter_
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(fit_svm, np):
    from mlcourse.checks import call

    X, y = np.array([[2.0], [-1]]), np.array([1, -1])
    w, passes = call(fit_svm, X=X, y=y, C=0.25, max_iter=1000).parts(2)
    w.equals([0.5], "Compare each default of LinearSVC with our objective.", atol=1e-3)
    passes.require(0 < passes.number() < 1000, "a few passes", "Report the passes really made.")


# %%
# HIDDEN
def test_minimises_the_summed_hinge_objective(fit_svm, np):
    from mlcourse.checks import call, seeded

    # For orthogonal rows the problem splits into one scalar problem per row.
    lengths, y, C = np.array([0.5, 1, 2, 3, 4]), np.array([1, -1, 1, 1, -1]), 0.3
    X = lengths[:, None] * np.linalg.qr(seeded(316).normal(size=(7, 5)))[0].T
    w, passes = call(fit_svm, X=X, y=y, C=C, max_iter=500).parts(2)
    w.equals((np.minimum(C, 1 / lengths**2) * y) @ X, "Hinge, no intercept.", atol=1e-3)
    passes.require(0 < passes.number() < 500, "a few passes", "Report the passes made.")


# %%
# HIDDEN
def test_a_fit_cut_short_is_repeatable(fit_svm):
    import warnings

    from mlcourse.checks import call, seeded

    rng = seeded(317)
    X, y = rng.normal(size=(20, 3)), rng.permutation([-1] * 8 + [1] * 12)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = call(fit_svm, X=X, y=y, C=7.0, max_iter=3)
        result.equals(reference.fit_svm(X, y, 7.0, 3), "Pass on max_iter; fix random_state.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: best_setting
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 11: Pick a winner
#
# You will choose a setting from a curve three times in this lesson, so write the rule once. Given candidate `values`, in any order, and the accuracy of each, return the **value** with the highest accuracy.
#
# Two details decide real cases. Accuracies are counts divided by $n$, so exact ties are common: give a tie to the **smallest value**. And an experiment that broke down is recorded as NaN, which must never win. At least one accuracy is a number.
#
# *On paper first:* the values $10, 0.1, 1, 100$ with accuracies $0.9, 0.7, 0.9, \text{NaN}$ give $1$.
#
# <details><summary>Hint</summary>
#
# Try `np.argmax([0.9, np.nan])` before you trust it. NumPy has a family of functions whose names begin with `nan`.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def best_setting(values, accuracies):
    """Return the value with the highest accuracy. Both are (k,) arrays or lists."""
    # BEGIN SOLUTION
    values, accuracies = np.asarray(values), np.asarray(accuracies)
    return values[accuracies == np.nanmax(accuracies)].min()
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(best_setting, np):
    from mlcourse.checks import call

    values, accuracies = [10, 0.1, 1, 100], [0.9, 0.7, 0.9, np.nan]
    for form in (np.array, list):
        result = call(best_setting, values=form(values), accuracies=form(accuracies))
        result.diagnose(100, 1, "That is the experiment that broke down.")
        result.diagnose(10, 1, "Two values tie. The smaller wins, wherever it stands in the list.")
        result.equals(1, "Return the value itself, not its position or its accuracy.")


# %%
# HIDDEN
def test_the_smallest_of_the_best_wins_and_nan_never_does(best_setting, np):
    from mlcourse.checks import call, seeded

    values = seeded(318).uniform(2, 3) * 10.0 ** np.array([-4, 1, -3, -1, 3, 2, -2])
    accuracies = np.array([np.nan, 0.97, 0.6, 0.97, np.nan, 0.97, 0.9])
    result = call(best_setting, values=values, accuracies=accuracies)
    result.equals(values[3], "Skip NaN; ties to the smallest value.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_a_narrow_win_is_not_a_tie(best_setting, np):
    from mlcourse.checks import call, seeded

    values = seeded(319).uniform(2, 3) * 10.0 ** np.array([0, 2, 1, -1, 3])
    accuracies = np.array([0.99405, 0.9941, 0.9941, 0.8, np.nan])
    call(best_setting, values=values, accuracies=accuracies).equals(values[2], "Do not round.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: sweep
# points: [1, 2]
# syllabus: {LSV-1: "Sweep C over twenty orders of magnitude, refine near the peak, and choose on validation data."}

# %% [markdown]
# ### Exercise 12: Sweep over C
#
# The objective cannot tell us which $C$ to use, since each $C$ is a different objective. So we try many, and judge each fit on digits that it has not seen. This is *hold-out validation*.
#
# For each value in `Cs`, in the order given, get weights from `fit(X, y, C)` on the training set. Then use `measure(w, X, y)`, which works like your `accuracy`, on the training set and on the validation set. Each set is a pair `(X, y)`. Fits are slow, so make just one per value, and keep its weights.
#
# *On paper first:* the sweep below tries 21 values, on images of 784 pixels. Your three results then have the shapes $(21, 784)$, $(21,)$ and $(21,)$.
#
# <details><summary>Hint</summary>
#
# A star unpacks a pair into two arguments: if `pair = (a, b)`, then `f(*pair)` is `f(a, b)`.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def sweep(fit, measure, Cs, train, validation):
    """Return (W, training accuracies, validation accuracies), of shapes (k, d), (k,), (k,).

    Row j of W holds the weights for Cs[j].
    """
    # BEGIN SOLUTION
    W = np.array([fit(*train, C) for C in Cs])
    on_train = np.array([measure(w, *train) for w in W])
    on_validation = np.array([measure(w, *validation) for w in W])
    return W, on_train, on_validation
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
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


# %%
# HIDDEN
def test_fits_once_on_training_and_measures_on_both(sweep, np):
    from mlcourse.checks import call, seeded

    rng, fitted = seeded(320), []
    train, validation = ((rng.normal(size=(n, 4)), rng.choice([-1, 1], n)) for n in (13, 7))

    def fit(X, y, C):
        fitted.append(C)
        return np.cos(C * (y @ X))

    def measure(w, X, y):
        return np.mean(1 / (1 + np.exp(-y * (X @ w))))

    Cs = np.array([3.0, 0.2, 11])
    result = call(sweep, fit=fit, measure=measure, Cs=Cs, train=train, validation=validation)
    result.require(len(fitted) == 3, "one fit per value", "Keep the weights.")
    result.equals(reference.sweep(fit, measure, Cs, train, validation), "Fit on training only.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# We know nothing yet about the right scale, so the first sweep is absurdly wide: $C = 10^{-10}, 10^{-9}, \dots, 10^{10}$. A second one looks round the winner in steps of a quarter of a decade. Each fit is allowed the library's default of 1000 passes, and any warning is caught and reported.


# %%
def with_progress(function, calls, label):
    """Return `function`, made to advance a progress bar that expects so many calls."""
    ticks = iter(plots.progress(range(calls), label))
    next(ticks)

    def counted(*args, **kwargs):
        outcome = function(*args, **kwargs)
        next(ticks, None)
        return outcome

    return counted


# %%
svm_work = ["preprocess", "accuracy", "fit_svm", "best_setting", "sweep"]
if grader.ready(*svm_work):
    passes_at = {}

    def fit_and_count(X, y, C):
        weights, passes_at[C] = fit_svm(X, y, C, 1000)
        return np.asarray(weights)

    def sweep_digits(grid, label):
        watched = with_progress(fit_and_count, len(grid), label)
        return [grid, *sweep(watched, accuracy, grid, train, validation)]

    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always", ConvergenceWarning)
        coarse = sweep_digits(10.0 ** np.arange(-10, 11), "Coarse sweep")
        nearby = 10 ** np.array([-0.75, -0.5, -0.25, 0.25, 0.5, 0.75])
        fine = sweep_digits(best_setting(coarse[0], coarse[3]) * nearby, "Fine sweep")
    by_C = np.argsort(np.concatenate([coarse[0], fine[0]]))
    svm_Cs, svm_W, svm_train, svm_val = (np.concatenate(pair)[by_C] for pair in zip(coarse, fine))
    svm_passes = np.array([passes_at[C] for C in svm_Cs])
    if heard:
        print(f"\n{len(heard)} fits warned: {heard[0].message}")

    fig, axes = plt.subplot_mosaic("AB;CB", figsize=(10.5, 5), height_ratios=[2.2, 1])
    near_peak = (svm_Cs > 5e-4) & (svm_Cs < 20)
    for ax, kept in [(axes["A"], slice(None)), (axes["B"], near_peak)]:
        ax.semilogx(svm_Cs[kept], 100 * svm_train[kept], "o-", ms=4, label="training")
        ax.semilogx(svm_Cs[kept], 100 * svm_val[kept], "s-", ms=4, label="validation")
        ax.set(xlabel="$C$", ylabel="accuracy (%)")
    axes["A"].set_title("The SVM over twenty orders of magnitude")
    axes["A"].legend(loc="lower right")
    axes["B"].set_title("A closer look")
    axes["B"].axvline(best_setting(svm_Cs, svm_val), color=plots.GREY, ls=":", label="chosen $C$")
    axes["B"].legend(loc="upper left")
    axes["C"].loglog(svm_Cs, svm_passes, "o-", ms=4, color=plots.GREEN, label="passes made")
    axes["C"].axhline(1000, color=plots.GREY, ls="--", label="max_iter")
    axes["C"].set(title="The solver's work", xlabel="$C$", ylabel="passes")
    axes["C"].legend(loc="lower right")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: final_exam
# points: [1, 2, 1]
# syllabus:
#   LSV-3: "Recover and draw the weights that belong to the chosen C."
#   LSV-4: "Measure the chosen SVM once on the test set."

# %% [markdown]
# ### Exercise 13: Choose, then test once
#
# The winner's validation accuracy flatters it: of 27 candidates we kept the one that suited those particular images best. An honest figure needs images that had no say in the choice.
#
# Row $j$ of `W` holds the weights fitted with `Cs[j]`; the values are distinct and in any order. Measure each row on the validation set, and let `choose(values, accuracies)`, which works like your `best_setting`, name the winning $C$. Return that $C$, its weights and their test accuracy. Call `measure` on the test set **exactly once**.
#
# *On paper first:* for $C = 0.1, 1, 10$, suppose that the validation accuracies are $0.7, 0.9, 0.8$ and the test accuracies would be $0.6, 0.75, 0.95$. You report $C = 1$ and $0.75$, and never learn of the $0.95$.
#
# <details><summary>Hint</summary>
#
# `choose` returns a value, and you need a row. Where in `Cs` does that value stand?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def final_exam(measure, choose, Cs, W, validation, test):
    """Return (C, w, test accuracy). Cs: (k,). W: (k, d). validation, test: pairs (X, y)."""
    # BEGIN SOLUTION
    winner = choose(Cs, [measure(w, *validation) for w in W])
    w = W[list(Cs).index(winner)]
    return winner, w, measure(w, *test)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(final_exam, np):
    from mlcourse.checks import call

    def measure(w, X, y):
        return float(X[0] @ w)  # Reads the paper case's accuracies out of the one row of X.

    def choose(values, accuracies):
        return {0.9: 1.0, 0.95: 10.0}.get(max(accuracies), 0.1)

    result = call(
        final_exam,
        measure=measure,
        choose=choose,
        Cs=np.array([0.1, 1, 10]),
        W=np.eye(3),
        validation=(np.array([[0.7, 0.9, 0.8]]), np.array([1])),
        test=(np.array([[0.6, 0.75, 0.95]]), np.array([1])),
    )
    C, w, reported = result.parts(3)
    C.diagnose(10, 1, "That is the test set's favourite. The test set has no vote.")
    C.equals(1, "Pass choose the values of C and their validation accuracies.")
    w.equals([0, 1, 0], "Return the row of W that belongs to the winning C.")
    reported.equals(0.75, "Report the winner's accuracy on the test set.")


# %%
# HIDDEN
def test_validation_chooses_and_the_test_set_is_used_once(final_exam, np):
    from mlcourse.checks import call, seeded

    rng, sizes = seeded(321), []
    Cs, W = np.array([5.0, 0.3, 40, 0.02]), rng.normal(size=(4, 6))
    X_val, X_test = rng.normal(size=(60, 6)), rng.normal(size=(47, 6))
    validation, test = (X_val, np.sign(X_val @ W[2])), (X_test, np.sign(X_test @ W[0]))

    def measure(w, X, y):
        sizes.append(len(y))
        return reference.accuracy(w, X, y)

    choose = reference.best_setting
    result = call(
        final_exam, measure=measure, choose=choose, Cs=Cs, W=W, validation=validation, test=test
    )
    result.equals((40, W[2], reference.accuracy(W[2], *test)), "Choose on validation.")
    result.require(sizes.count(47) == 1, "one use of the test set", "Test only the winner.")


# %%
# HIDDEN
def test_the_weights_follow_the_choice_in_a_tie(final_exam, np):
    from mlcourse.checks import call, seeded

    rng = seeded(322)
    Cs, v = np.array([3e-9, 2e-10, 7.0]), rng.normal(size=4)
    W, X = np.outer([3, 2, 5], v), rng.normal(size=(16, 4))
    y = np.sign(X @ v)
    validation, test = (X[:9], y[:9]), (X[9:], y[9:] * [1, 1, -1, 1, 1, -1, 1])
    measure, choose = reference.accuracy, reference.best_setting
    result = call(
        final_exam, measure=measure, choose=choose, Cs=Cs, W=W, validation=validation, test=test
    )
    result.equals((2e-10, W[1], 5 / 7), "Let choose break the tie.", atol=0)


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready(*svm_work, "as_image", "final_exam"):
    svm_C, w_svm, svm_test = final_exam(accuracy, best_setting, svm_Cs, svm_W, validation, test)
    print(f"Chosen C = {svm_C:.3g}: validation {svm_val.max():.2%}, test {svm_test:.2%}")

    def draw_svm(C, picture, histogram):
        j = np.argmin(np.abs(np.log(svm_Cs / C)))
        note = " (chosen)" if svm_Cs[j] == svm_C else ""
        title = f"$C$ = {svm_Cs[j]:.3g}{note}\nvalidation {svm_val[j]:.1%}"
        plots.signed_image(picture, as_image(svm_W[j], 28), title)
        margins = y_train * (X_train @ svm_W[j])
        histogram.hist(margins, bins=60, range=(min(margins.min(), -1), max(margins.max(), 2)))
        histogram.axvline(1, color=plots.GREY, ls="--")
        histogram.set(xlabel=r"margin $y_i\,w\cdot x_i$", ylabel="training images")
        histogram.set_title(f"{np.sum(margins < 0.999):,} below 1 (dashed)")

    fig, axes = plt.subplots(2, 4, figsize=(13, 5.4), height_ratios=[3, 2])
    for column, C in zip(axes.T, [1e-10, 1e-3, svm_C, 1e10]):
        draw_svm(C, *column)
    fig.suptitle("The SVM's weights and training margins as $C$ grows (each on its own scale)")
    plt.show()

# %% [markdown]
# The slider visits all 27 fits. Move it, and watch the training margins cross the dashed line as the picture changes.

# %%
if grader.ready(*svm_work, "as_image", "final_exam"):

    def explore_svm(C):
        draw_svm(C, *plt.subplots(1, 2, figsize=(9, 3.4))[1])

    plots.slider(explore_svm, "C", svm_Cs, svm_C)

# %% [markdown]
# Both ends of the sweep are flat, and the next cell collects some clues as to why. One fact about the solver will help. It builds the weights as $w = \sum_i \alpha_i y_i x_i$, adjusting one $\alpha_i$ at a time from a start at 0, and $C$ enters only as a ceiling: $0 \le \alpha_i \le C$. (Lesson 4 derives this.)

# %%
if grader.ready(*svm_work):
    signed_sum = y_train @ X_train
    cosine = svm_W[0] @ signed_sum / np.linalg.norm(svm_W[0]) / np.linalg.norm(signed_sum)
    print(f"C = 1e-10: the cosine between w and the sum of y_i x_i is {cosine:.9f}")
    print(f"C = 100 to 1e10: no weight varies by more than {np.ptp(svm_W[-9:], axis=0).max():.1g}")

    w_patient, patient_passes = fit_svm(*train, 1e10, 100_000)
    print("\nC = 1e10         passes   training   validation")
    for name, weights, passes in [
        ("as in the sweep", svm_W[-1], svm_passes[-1]),
        ("max_iter=100000", np.asarray(w_patient), patient_passes),
    ]:
        on_each = f"{accuracy(weights, *train):>11.2%}{accuracy(weights, *validation):>13.2%}"
        print(f"{name}{passes:>8}{on_each}")

# %% [raw]
# # BEGIN QUESTION
# name: what_c_does
# manual: true
# points: 8
# rubric:
#   - {id: tiny_c, points: 2, text: "For small C every margin at Cs is below 1, so the gradient there is w - Cs = 0, and convexity makes it the minimiser."}
#   - {id: plateau, points: 1, text: "Predictions ignore the length of w, and s points from the average 0 to the average 8, so accuracy stays near 96 %."}
#   - {id: monotone, points: 2, text: "Writes both optimality inequalities, adds them, and divides by the positive difference of the two values of C."}
#   - {id: overfit, points: 1, text: "Large C regularises less: training accuracy reaches 100 % while validation falls and the picture turns to noise."}
#   - {id: zero_one, points: 0.5, text: "The hinge sum only bounds the number of errors, which need not be monotone."}
#   - {id: warning, points: 1.5, text: "The passes ran out, so these are not minimisers; no alpha reaches a ceiling of 100, so the runs coincide; the converged fit shows separability."}
# syllabus: {LSV-2: "Explain training accuracy across C, from the class-mean limit to separation and an unconverged solver."}

# %% [markdown]
# ### Question 14: What C does
#
# **(a)** Let $s = \sum_i y_i x_i$. Show that for every small enough $C > 0$ the SVM's solution is exactly $w = Cs$. At $C = 10^{-10}$ these weights are almost zero: why is the accuracy nowhere near 50 %, and why is the curve flat?
#
# **(b)** Let $H(w)$ be the sum of the hinge losses, and let $w_1$ and $w_2$ be the solutions for $C_1 < C_2$. Show that $H(w_2) \le H(w_1)$. Must the number of training errors fall too?
#
# **(c)** Does a large $C$ regularise more or less? Support your answer with both curves and the pictures.
#
# **(d)** What does the warning mean? Why are all the fits from $C = 100$ upwards identical, and what does the patient fit tell you about the training set?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** At $w = Cs$ the margins are $C\,y_i\,s\cdot x_i$, and all of them are below 1 once $C\max_i y_i\,s\cdot x_i < 1$. Near such a point every hinge is on its sloping part, so the objective equals $\frac12\lVert w\rVert^2 + C(n - w\cdot s)$, whose gradient $w - Cs$ vanishes there. The objective is strictly convex, so this local minimum is its only minimiser.
#
# A prediction depends on the direction of $w$ and not on its length, so all these values of $C$ give one and the same classifier, and the curve is flat. As the data are centred, $s$ is a positive multiple of the average 8 minus the average 0. That is a good template, right about 96 % of the time.
#
# **(b)** Each solution is at least as good as the other on its own objective:
#
# $$\begin{aligned}
# \tfrac12\lVert w_1\rVert^2 + C_1H(w_1) &\le \tfrac12\lVert w_2\rVert^2 + C_1H(w_2),\\
# \tfrac12\lVert w_2\rVert^2 + C_2H(w_2) &\le \tfrac12\lVert w_1\rVert^2 + C_2H(w_1).
# \end{aligned}$$
#
# Adding them cancels the norms and leaves $(C_2 - C_1)\,(H(w_2) - H(w_1)) \le 0$, so $H(w_2) \le H(w_1)$. The number of errors is at most $H$, but need not move with it: a solution may lower $H$ by shrinking one large violation while it lets two other examples slip just across the boundary.
#
# **(c)** Less. $C$ multiplies the loss, so a large $C$ makes long weights cheap by comparison. Training accuracy climbs towards 100 %, while validation accuracy stays near 99.4 % for $C$ between about 0.003 and 0.3 and then falls to 98.8 %. The smooth template dissolves into speckle, as single pixels are used to accommodate single training images. This is overfitting.
#
# **(d)** From $C = 1$ upwards the solver used up its 1000 passes before meeting its tolerance, so what it returned is not the minimiser. In those passes no $\alpha_i$ gets as far as 100. A ceiling of 100 or more is therefore never touched, and with the same random order the solver takes the very same steps: nine fits, one unfinished model. Given about 8,000 passes it converges and gets every training image right, so the training set is linearly separable through the origin. Validation accuracy is no better for it.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 4. SGD: the SVM's goal at the Perceptron's price
#
# The solver went through all 9,774 images many times over. Can we get close while looking at just one image per step? Write the objective as an average, so that one random example is a fair sample of it:
#
# $$F(w) = \tfrac12\lVert w\rVert^2 + \frac Cn\sum_{i=1}^n \max(0,\; 1 - y_i\,w\cdot x_i).$$
#
# Here $C$ multiplies the **mean** hinge loss. Start from $w = 0$. At step $t = 1, 2, \dots, T$, draw an index $i$ uniformly at random, set the step size to $\eta = \eta_0/t$, and update
#
# $$w \leftarrow \begin{cases} (1-\eta)\,w + \eta\,C\,y_i x_i & \text{if } y_i\,w\cdot x_i < 1,\\ (1-\eta)\,w & \text{otherwise.}\end{cases}$$

# %% [raw]
# # BEGIN QUESTION
# name: deriving_sgd
# manual: true
# points: 5
# rubric:
#   - {id: gradient, points: 1, text: "Differentiates the one-example objective on both sides of the kink and recovers both cases of the rule."}
#   - {id: unbiased, points: 1, text: "F is the mean of the fᵢ, so a uniform index gives the gradient of F in expectation."}
#   - {id: unroll, points: 2, text: "Multiplies the update by t, then telescopes or uses induction."}
#   - {id: compare, points: 1, text: "Both sum y x over selected examples; SGD also selects correct ones with a margin below 1, and rescales by C/t."}

# %% [markdown]
# ### Question 15: Where the rule comes from
#
# Let $f_i(w) = \frac12\lVert w\rVert^2 + C\max(0,\, 1 - y_i\,w\cdot x_i)$. In (a), assume that no margin is exactly 1. (At that kink the rule takes the slope of the flat side, which is a valid *subgradient*.)
#
# **(a)** Show that the update is $w \leftarrow w - \eta\nabla f_i(w)$, and that for a fixed $w$ the expected value of $\nabla f_i(w)$ is $\nabla F(w)$.
#
# **(b)** Take $\eta_0 = 1$. Let $i_t$ be the index drawn at step $t$, and $V$ the set of steps at which the first case applied. Show that after $T$ steps
#
# $$w = \frac CT\sum_{t\in V} y_{i_t} x_{i_t}.$$
#
# **(c)** In the light of (b), name one way in which SGD is like the Perceptron, and two ways in which its rule differs.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** If $y_i\,w\cdot x_i < 1$ the hinge equals $1 - y_i\,w\cdot x_i$ near $w$, so $\nabla f_i = w - Cy_ix_i$ and $w - \eta\nabla f_i = (1-\eta)w + \eta Cy_ix_i$. If the margin exceeds 1 the hinge is 0 near $w$, so $\nabla f_i = w$ and the step gives $(1-\eta)w$. Since $F = \frac1n\sum_i f_i$ and each index has probability $1/n$, the expectation is $\frac1n\sum_i\nabla f_i(w) = \nabla F(w)$.
#
# **(b)** Write $w_t$ for the weights after step $t$, and let $z_t = y_{i_t}x_{i_t}$ if $t\in V$ and $z_t = 0$ if not. With $\eta = 1/t$ both cases read $w_t = \frac{t-1}{t}w_{t-1} + \frac Ct z_t$, that is,
#
# $$t\,w_t - (t-1)\,w_{t-1} = Cz_t .$$
#
# Summed over $t = 1, \dots, T$, the left side telescopes to $Tw_T$. Dividing by $T$ gives the claim.
#
# **(c)** Like the Perceptron, SGD builds $w$ by adding up $y_ix_i$ over the examples that it was unhappy with. But it is unhappy with any margin below 1, not only with mistakes. And it keeps rescaling the sum, by $C/t$, so that an example which once had room to spare can fall below 1 again. (It also samples with replacement, and leaves the rows at their own length.)

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: draw_indices
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 16: Roll the dice
#
# We keep the randomness apart from the arithmetic, so that a run can be replayed and checked exactly. First the randomness. Return $T$ integers drawn from `rng`, each uniform on $0, 1, \dots, n-1$ and independent of the others. Part (a) of Question 15 relies on just this. Repeats are allowed, and $T$ may be larger than $n$.
#
# *On paper first:* for $n = 3$ and $T = 60$, expect each of 0, 1 and 2 about 20 times, and never a 3.
#
# <details><summary>Hint</summary>
#
# One method of the generator does it all. Check whether it includes its upper limit.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def draw_indices(n, T, rng):
    """Return a (T,) array of independent, uniform row numbers for a matrix with n rows."""
    # BEGIN SOLUTION
    return rng.integers(n, size=T)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(draw_indices, np):
    from mlcourse.checks import call

    result = call(draw_indices, n=3, T=60, rng=np.random.default_rng(0))
    drawn = set(result.indices(60).tolist())
    result.require(drawn == {0, 1, 2}, "0, 1 and 2, and nothing else", f"You drew {sorted(drawn)}.")


# %%
# HIDDEN
def test_indices_are_uniform_and_independent(draw_indices, np):
    from mlcourse.checks import call, seeded

    result = call(draw_indices, n=5, T=2501, rng=seeded(323))
    drawn = result.indices(2501)
    result.require(drawn.min() == 0 and drawn.max() == 4, "indices from 0 to 4", "Check the range.")
    # Both limits are six standard deviations wide.
    singles, pairs = np.bincount(drawn), np.bincount(5 * drawn[:-1] + drawn[1:], minlength=25)
    result.require(np.abs(singles - 500).max() < 120, "each about 500 times", "Draw uniformly.")
    result.require(np.abs(pairs - 100).max() < 68, "independent draws", "Draw with replacement.")


# %%
# HIDDEN
def test_the_generator_decides_the_indices(draw_indices):
    from mlcourse.checks import call, seeded

    first, again, other = [
        call(draw_indices, n=900, T=12, rng=seeded(stream)) for stream in (324, 324, 325)
    ]
    drawn = first.indices(12)
    first.require(drawn.min() >= 0 and 12 < drawn.max() < 900, "any of 900 rows", "Use all of n.")
    again.equals(drawn, "The same seed, the same indices.")
    other.require((other.indices(12) != drawn).any(), "other indices", "Draw from rng.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: sgd
# points: [1, 1, 3, 2, 1]
# syllabus: {SGD-1: "Implement stochastic subgradient descent on the regularised mean hinge loss, for a given index sequence."}

# %% [markdown]
# ### Exercise 17: Stochastic gradient descent
#
# Now the arithmetic. Implement the rule at the head of this section, taking $i$ from `indices` in order, so that $T$ is their number. The first step is $t = 1$. The margin that selects the case is that of $w$ **before** the step changes it. Apply the formula as it stands even when $\eta > 1$, and do not guard against overflow.
#
# The rule is sometimes quoted without its "otherwise" line, so that nothing at all happens when the margin is 1 or more. Let `lazy=True` select that variant; $t$ still counts every step. In Section 5 the two will race.
#
# *On paper first:* take $x_0 = (2, 0)$ with label $+1$, $x_1 = (1, 1)$ with label $-1$, $C = 5$, $\eta_0 = 0.6$ and the indices $0, 0, 1$. Then $w$ goes to $(6, 0)$, $(4.2, 0)$ and $(2.36, -1)$. The lazy variant ends at $(3.8, -1)$.
#
# <details><summary>Hint</summary>
#
# Two counters are in play: $t$ sets the step size and $i$ picks the row. `enumerate` can start from any number.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def sgd(X, y, C, eta0, indices, lazy=False):
    """Return the (d,) weights after one step per index. X: (n, d). y: (n,). indices: (T,)."""
    # BEGIN SOLUTION
    w = np.zeros(X.shape[1])
    for t, i in enumerate(indices, start=1):
        eta = eta0 / t
        if y[i] * (w @ X[i]) < 1:
            w = (1 - eta) * w + eta * C * y[i] * X[i]
        elif not lazy:
            w = (1 - eta) * w
    return w
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case_step_by_step(sgd, np):
    from mlcourse.checks import call

    X, y = np.array([[2.0, 0], [1, 1]]), np.array([1, -1])
    for indices, expected, advice in [
        ([0], [6, 0], "Check the first step: t is 1, so the step size is 0.6."),
        ([0, 0], [4.2, 0], "At step 2 the margin is 12. What happens to w then?"),
        ([0, 0, 1], [2.36, -1], "Step 3 has step size 0.2 and a negative label."),
    ]:
        result = call(sgd, X=X, y=y, C=5.0, eta0=0.6, indices=np.array(indices))
        result.equals(expected, advice)
    result.keeps_inputs()


# %%
def test_lazy_paper_case(sgd, np):
    from mlcourse.checks import call

    X, y = np.array([[2.0, 0], [1, 1]]), np.array([1, -1])
    result = call(sgd, X=X, y=y, C=5.0, eta0=0.6, indices=np.array([0, 0, 1]), lazy=True)
    result.equals([3.8, -1], "The lazy variant leaves w alone at step 2, but t still advances.")


# %%
# HIDDEN
def test_follows_the_rule_for_small_and_large_steps(sgd, np):
    from mlcourse.checks import call, seeded

    rng = seeded(326)
    X, indices = rng.normal(size=(9, 4)), rng.integers(9, size=40)
    y = np.where(X[:, 0] > -0.4, 1, -1)
    for C, eta0 in [(3.0, 0.7), (2.5, 4.5)]:
        result = call(sgd, X=X, y=y, C=C, eta0=eta0, indices=indices)
        result.equals(reference.sgd(X, y, C, eta0, indices), "Both cases, at every step.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_a_margin_of_one_before_the_step_only_shrinks(sgd, np):
    from mlcourse.checks import call

    # The margins are 0, exactly 1, 0.75 and -1.625.
    X, y = np.array([[2.0, 0, 0], [-2, 1, 0], [3, 0, 4]]), np.array([1, -1, -1])
    indices = np.array([0, 1, 0, 2])
    result = call(sgd, X=X, y=y, C=0.5, eta0=0.5, indices=indices, lazy=False)
    result.equals(reference.sgd(X, y, 0.5, 0.5, indices), "Strictly below 1, before shrinking.")


# %%
# HIDDEN
def test_the_lazy_variant_skips_satisfied_examples(sgd, np):
    from mlcourse.checks import call, seeded

    rng = seeded(327)
    X, indices = rng.normal(size=(11, 3)), rng.integers(11, size=40)
    y = np.where(X[:, 0] > -0.4, 1, -1)
    result = call(sgd, X=X, y=y, C=3.0, eta0=0.8, indices=indices, lazy=True)
    result.equals(reference.sgd(X, y, 3.0, 0.8, indices, True), "Skip the step, count it.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("preprocess", "accuracy", "as_image", "draw_indices", "sgd"):
    replay = draw_indices(len(y_train), 1000, np.random.default_rng(1))

    fig, axes = plt.subplots(1, 4, figsize=(13, 3.1))
    for ax, steps in zip(axes, [1, 10, 100, 1000]):
        weights = np.asarray(sgd(*train, 1.0, 1.0, replay[:steps]))
        title = f"after step {steps}\nvalidation {accuracy(weights, *validation):.1%}"
        plots.signed_image(ax, as_image(weights, 28), title)
    fig.suptitle(r"One run of SGD with $C = 1$ and $\eta_0 = 1$: from one digit to a template")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: mean_over_runs
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 18: Average out the noise
#
# That was one run, with settings plucked from the air. To compare settings fairly we have to average over several runs, and to notice when a run has blown up.
#
# `run(rng)` trains once, drawing its indices from the generator it is given, and returns weights. `judge(w)` returns their validation accuracy. Make `runs` independent runs, with all their randomness coming from `rng`, and return the mean accuracy. But if **any** run ends with a weight that is infinite or NaN, the setting has *diverged*: return NaN. You cannot leave that to `judge`, for a comparison with NaN is simply false, and ruined weights still earn an innocent-looking accuracy.
#
# *On paper first:* three runs that score $0.9$, $0.5$ and $1.0$ give $0.8$. Had the second ended at $w = (3, \infty)$, the result would be NaN.
#
# <details><summary>Hint</summary>
#
# A generator moves on each time it is used, so there is no need to make new ones. `np.isfinite` spots both kinds of ruin.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def mean_over_runs(run, judge, runs, rng):
    """Return the mean of judge(w) over independent runs, or np.nan if any run diverged."""
    # BEGIN SOLUTION
    finals = [run(rng) for _ in range(runs)]
    if not np.isfinite(finals).all():
        return np.nan
    return np.mean([judge(w) for w in finals])
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(mean_over_runs, np):
    from itertools import cycle

    from mlcourse.checks import call

    def judge(w):
        return {2: 0.9, 3: 0.5, 4: 1.0}[w[0]]

    def run(rng):
        return next(endings)

    for weight, expected, advice in [
        (1, 0.8, "The three runs score 0.9, 0.5 and 1.0."),
        (np.inf, np.nan, "The second run ends at [3, inf], so the setting has diverged."),
    ]:
        endings, rng = cycle(np.array([[2.0, 1], [3, weight], [4, 1]])), np.random.default_rng(0)
        call(mean_over_runs, run=run, judge=judge, runs=3, rng=rng).equals(expected, advice)


# %%
# HIDDEN
def test_averages_independent_runs_drawn_from_the_generator(mean_over_runs, np):
    from mlcourse.checks import call, seeded

    draws = []

    def run(rng):
        draws.append(rng.random())
        return np.array([draws[-1], -1e200])  # Huge, but finite.

    def judge(w):
        return w[0] ** 2

    result = call(mean_over_runs, run=run, judge=judge, runs=4, rng=seeded(328))
    result.require(len(draws) == len(set(draws)) == 4, "4 different runs", "Do not reseed.")
    result.equals(np.mean(np.square(draws)), "The mean of the accuracies.")
    result = call(mean_over_runs, run=run, judge=judge, runs=1, rng=seeded(329))
    result.require(len(set(draws)) == 5, "a new run for a new generator", "Draw from rng.")


# %%
# HIDDEN
def test_nan_means_that_some_run_diverged(mean_over_runs, np):
    from itertools import cycle

    from mlcourse.checks import call, seeded

    def run(rng):
        return next(endings)

    def judge(w):
        return 0.625

    for weights, expected in [
        ([[1, 2, 3], [1, np.nan, 2]], np.nan),
        ([[1, 2, 3], [-np.inf, 1, 2]], np.nan),
        ([[1, 2, np.nan], [1, 2, 3]], np.nan),
        ([[0.0, 0, 0], [1, 2, 3]], 0.625),
    ]:
        endings = cycle(np.array(weights))
        result = call(mean_over_runs, run=run, judge=judge, runs=2, rng=seeded(330))
        result.equals(expected, "One ruined weight in one run is enough.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: sgd_study
# points: [1, 2, 2]
# syllabus:
#   SGD-2: "Choose the initial step size from averaged short runs, recording divergence."
#   SGD-3: "Choose C for SGD at that step size."
#   SGD-4: "Train for 20,000 steps with the chosen pair and draw the weights."
#   SGD-5: "Test that single long run once."

# %% [markdown]
# ### Exercise 19: Tune on short runs, then train in earnest
#
# SGD has two settings. With eleven candidates for each, a full grid would take 121 experiments, so we tune one at a time and take 22. Write the whole study:
#
# 1. With $C = 1$ and $T = 1000$, validate every value in `eta0s`, and choose $\eta_0$.
# 2. With that $\eta_0$ and $T = 1000$, validate every value in `Cs`, and choose $C$.
# 3. With the chosen pair, train **once** for $T = 20{,}000$ steps, and test those weights **once**.
#
# You are given four functions. `validate(C, eta0, T)` returns a mean validation accuracy or NaN; `choose(values, accuracies)` works like your `best_setting`; `fit(C, eta0, T)` returns the weights of one run; and `examine(w)` returns their test accuracy. `validate` is random, so call it once for each point of each curve, and choose from the curves that you return.
#
# *On paper first:* if $\eta_0 = 0.1, 2$ score $0.6, 0.7$, and then $C = 3, 5$ score $0.8, 0.9$, the last two calls are `fit(5, 2, 20000)` and `examine` on its result.
#
# <details><summary>Hint</summary>
#
# All of $C$, $\eta_0$ and $T$ are plain numbers, so nothing will complain if you pass them in the wrong order.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def sgd_study(validate, choose, fit, examine, eta0s, Cs):
    """Return a dict with these keys.

    "eta0_curve", "C_curve": the accuracies of steps 1 and 2, in the order of eta0s and Cs.
    "eta0", "C": the chosen values. "w": the final weights. "test": their test accuracy.
    """
    # BEGIN SOLUTION
    found = {"eta0_curve": [validate(1, eta0, 1000) for eta0 in eta0s]}
    found["eta0"] = choose(eta0s, found["eta0_curve"])
    found["C_curve"] = [validate(C, found["eta0"], 1000) for C in Cs]
    found["C"] = choose(Cs, found["C_curve"])
    found["w"] = fit(found["C"], found["eta0"], 20_000)
    found["test"] = examine(found["w"])
    return found
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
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


# %%
# HIDDEN
def test_tunes_the_step_size_and_then_c(sgd_study, np):
    from mlcourse.checks import call, seeded

    rng = seeded(331)
    eta0s, Cs = rng.uniform(2, 3) * np.array([50, 0.2, 2]), rng.uniform(2, 3) * np.array([1, 9, 90])

    def validate(C, eta0, T):
        distance = np.log(eta0 / 4) ** 2 + np.log(C / 20) ** 2 + 1000 / T
        return np.nan if eta0 > 50 else 1 / distance

    def fit(C, eta0, T):
        return np.array([C, eta0, T], dtype=float)

    def examine(w):
        return 1 / sum(w)

    tools = {"validate": validate, "choose": reference.best_setting, "fit": fit, "examine": examine}
    result = call(sgd_study, **tools, eta0s=eta0s, Cs=Cs)
    result.equals(reference.sgd_study(*tools.values(), eta0s, Cs), "Follow the three steps.")


# %%
# HIDDEN
def test_one_long_run_is_tested_once(sgd_study, np):
    from mlcourse.checks import call, seeded

    rng, validated, fitted, examined = seeded(332), [], [], []

    def validate(C, eta0, T):
        validated.append(T)
        return 0.9

    def fit(C, eta0, T):
        fitted.append([C, eta0, T, rng.random()])
        return np.array(fitted[-1])

    def examine(w):
        examined.append(w[3])
        return w[3]

    tools = {"validate": validate, "choose": reference.best_setting, "fit": fit, "examine": examine}
    result = call(sgd_study, **tools, eta0s=np.array([4, 0.3]), Cs=np.array([70.0, 6]))
    result.require(validated == [1000] * 4, "one validation per candidate", "Keep the curves.")
    result.require(len(fitted) == len(examined) == 1, "one fit, one test", "No second tries.")
    luck = fitted[0][3]
    result.equals({"eta0": 0.3, "C": 6, "w": [6, 0.3, 20000, luck], "test": luck}, "Step 3.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
sgd_work = [
    "preprocess", "accuracy", "best_setting", "draw_indices", "sgd", "mean_over_runs", "sgd_study",
]  # fmt: skip
if grader.ready(*sgd_work, "as_image"):
    decades = 10.0 ** np.arange(-5, 6)

    def study_digits(lazy):
        dice = np.random.default_rng(2)

        def one_run(C, eta0, T, rng=dice):
            return np.asarray(sgd(*train, C, eta0, draw_indices(len(y_train), T, rng), lazy))

        def ten_runs(C, eta0, T):
            return mean_over_runs(
                lambda rng: one_run(C, eta0, T, rng), lambda w: accuracy(w, *validation), 10, dice
            )

        watched = with_progress(ten_runs, 2 * len(decades), "Settings")
        with np.errstate(over="ignore", invalid="ignore"):  # Divergence is recorded as NaN.
            return sgd_study(
                watched, best_setting, one_run, lambda w: accuracy(w, *test), decades, decades
            )

    study = study_digits(lazy=False)
    print(f"\nChosen eta0 = {study['eta0']:g} and C = {study['C']:g}: test {study['test']:.2%}")

    fig, axes = plt.subplots(1, 3, figsize=(12.5, 3.7))
    for ax, key, symbol, title in [
        (axes[0], "eta0", r"$\eta_0$", "1. The step size, at $C = 1$"),
        (axes[1], "C", "$C$", rf"2. Then $C$, at $\eta_0 = {study['eta0']:g}$"),
    ]:
        curve = 100 * np.asarray(study[f"{key}_curve"])
        ax.semilogx(decades, curve, "o-", label="mean of 10 runs")
        ax.plot(study[key], np.nanmax(curve), "*", ms=15, label=f"chosen: {np.nanmax(curve):.1f} %")
        if len(diverged := decades[np.isnan(curve)]):
            ax.plot(diverged, np.full(len(diverged), np.nanmin(curve)), "kx", label="diverged")
        ax.set(title=title, xlabel=symbol, ylabel="validation accuracy (%)")
        ax.legend()
    plots.signed_image(axes[2], as_image(np.asarray(study["w"]), 28), "3. After 20,000 steps")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: reading_the_tuning
# manual: true
# points: 3
# rubric:
#   - {id: small_steps, points: 1, text: "Tiny steps keep every margin below 1, so w is a weighted sum of y x: the class-mean template again."}
#   - {id: large_steps, points: 1, text: "While eta exceeds 2 the factor 1 - eta has size above 1, so w grows geometrically and overflows."}
#   - {id: two_cs, points: 1, text: "Mean against sum: SGD's C is n times the SVM's, so a choice of 10 matches about 0.001; the SVM's number, reused, gives only about 96 %."}

# %% [markdown]
# ### Question 20: Reading the tuning curves
#
# **(a)** The $\eta_0$ curve is flat on the left, at an accuracy that you have met before. Why?
#
# **(b)** Why do the largest values of $\eta_0$ diverge? Look at the factor that multiplies $w$.
#
# **(c)** SGD chose a far larger $C$ than the SVM did. Show that minimising $F$ is the problem of Section 3 with $C/n$ in place of $C$, and compare the two choices on one scale. What would have happened had you simply reused the SVM's number?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** With tiny steps $w$ stays so short that every margin is below 1, and the factor $1-\eta$ is practically 1. So every step adds a positive multiple of $y_ix_i$, and $w$ is a randomly weighted version of $s = \sum_i y_ix_i$, with $\eta_0$ setting only its length. This is the template of Question 14(a), and it earns the same 95 to 96 %.
#
# **(b)** Every step multiplies $w$ by $1 - \eta_0/t$, whose size exceeds 1 as long as $t < \eta_0/2$. For $\eta_0 \ge 10^4$ that factor is at least 9 in size at all 1000 steps, so $w$ flips sign and grows until it passes the largest float, about $10^{308}$. (At $\eta_0 = 1000$ it just survives, but the last step has $\eta = 1$ and wipes out all that went before: hence an accuracy close to chance.)
#
# **(c)** In $F$ the summed hinge loss has the coefficient $C/n$, and in Section 3 it has the coefficient $C$. Nothing else differs, so $C_{\text{SVM}} = C_{\text{SGD}}/n$. SGD's 10 corresponds to $10/9774 \approx 0.001$, at the left edge of the SVM's good range. Reusing the SVM's 0.03 would regularise almost ten thousand times more than intended, and the curve shows what follows: under 96 %, the plain template once more.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 5. Accurate is not the same as correct
#
# Does the "otherwise" line matter? The obvious way to find out is to give the lazy variant the same tuning and compare accuracies. A better way is to ask each rule for what it promised, which was to minimise $F$.

# %% [raw]
# # BEGIN QUESTION
# name: objective
# points: [1, 2]

# %% [markdown]
# ### Exercise 21: The objective
#
# Compute $F(w)$ of Section 4: half the squared length of $w$, plus $C$ times the **mean** hinge loss.
#
# *On paper first:* take $w = (1, 2)$, the rows $(1, 1)$, $(0.5, 0)$, $(0, 1)$, the labels $+1, +1, -1$, and $C = 6$. The hinge losses are $0$, $0.5$ and $3$, so $F = 2.5 + 7 = 9.5$.
#
# <details><summary>Hint</summary>
#
# `np.max` and `np.maximum` do different things.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def objective(w, X, y, C):
    """Return F(w) as a number. w: (d,). X: (n, d). y: (n,)."""
    # BEGIN SOLUTION
    hinge = np.maximum(0, 1 - y * (X @ w))
    return w @ w / 2 + C * hinge.mean()
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(objective, np):
    from mlcourse.checks import call

    X, y = np.array([[1.0, 1], [0.5, 0], [0, 1]]), np.array([1, 1, -1])
    result = call(objective, w=np.array([1.0, 2]), X=X, y=y, C=6.0)
    result.diagnose(23.5, 9.5, "That is the objective of Section 3, with summed losses.")
    result.equals(9.5, "Print the two terms separately: they should be 2.5 and 7.")


# %%
# HIDDEN
def test_is_half_the_squared_norm_plus_c_mean_hinge(objective):
    from mlcourse.checks import call, seeded

    rng = seeded(333)
    w, X, y = rng.normal(size=5), 2 * rng.normal(size=(23, 5)), rng.choice([-1, 1], 23)
    result = call(objective, w=w, X=X, y=y, C=2.7)
    result.equals(reference.objective(w, X, y, 2.7), "Mean hinge, half the squared norm.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Both rules now run on the same 20,000 indices, with $C = 1$ and $\eta_0 = 1$. The solver of Section 3 supplies the true minimum of $F$ to compare with.

# %%
if grader.ready(*sgd_work, "as_image", "fit_svm", "objective"):
    lazy_study = study_digits(lazy=True)
    w_optimal = np.asarray(fit_svm(*train, 1 / y_train.size, 100_000)[0])
    F_optimal = objective(w_optimal, *train, 1.0)
    race = draw_indices(len(y_train), 20_000, np.random.default_rng(3))
    checkpoints = np.geomspace(1, 20_000, 18).round().astype(int)

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.7))
    F_final = {}
    print(f"\n{'':<18}{'final F':>9}{'F / minimum':>14}{'test accuracy once tuned':>27}")
    for name, lazy, tuned in [("with 'otherwise'", False, study), ("lazy", True, lazy_study)]:
        path = [np.asarray(sgd(*train, 1.0, 1.0, race[:steps], lazy)) for steps in checkpoints]
        F_path = [objective(weights, *train, 1.0) for weights in path]
        F_final[lazy] = F_path[-1]
        left.loglog(checkpoints, F_path, "o-", ms=4, label=name)
        right.semilogx(checkpoints, np.linalg.norm(path, axis=1), "o-", ms=4, label=name)
        print(f"{name:<18}{F_path[-1]:>9.4f}{F_path[-1] / F_optimal:>14.3f}{tuned['test']:>27.2%}")
    left.axhline(F_optimal, color=plots.GREY, ls="--", label="at the minimum")
    right.axhline(np.linalg.norm(w_optimal), color=plots.GREY, ls="--", label="at the minimum")
    left.set(title="The objective", xlabel="step $t$", ylabel="$F(w)$")
    right.set(title="The length of the weights", xlabel="step $t$", ylabel=r"$\|w\|$")
    left.legend()
    right.legend()
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: two_rules
# manual: true
# points: 3
# rubric:
#   - {id: evidence, points: 1, text: "The full rule ends within 1 % of the minimum and the lazy one many times above it, though their tuned accuracies are alike."}
#   - {id: cause, points: 1, text: "The lazy rule drops the regulariser's gradient on satisfied examples, so its steps are biased and w stays too long."}
#   - {id: moral, points: 1, text: "Accuracy sees only the direction of w, and tuning hides the rest; test an optimiser on its objective or its iterates."}

# %% [markdown]
# ### Question 22: The missing line
#
# **(a)** Which rule minimises $F$? Quote your figures, and use Question 15(a) to explain what goes wrong with the other.
#
# **(b)** Why does test accuracy fail to expose the faulty rule? How would you test an optimiser in future?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The full rule ends within a fraction of a per cent of the minimum, 0.206. The lazy rule creeps down, but after 20,000 steps is still some 25 times too high. On an example with a margin above 1, $\nabla f_i = w$, but the lazy rule uses 0. Its expected step is therefore not along $-\nabla F$: the pull of $\frac12\lVert w\rVert^2$ acts only on the small fraction of steps with a margin below 1. The long weights of the first few steps are hardly ever shrunk, as the right-hand panel shows, and their norm dominates $F$.
#
# **(b)** Accuracy depends only on the direction of $w$, and is blind to its length. The lazy rule still adds up $y_ix_i$ over the difficult examples, much as the Perceptron does, so it finds a good direction, and tuning picks whichever settings suit it. Both rules end near 99 %. An optimiser should be tested on what it claims: compare its objective with that of a trusted solver, or its iterates with a case worked by hand.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 6. The verdict
#
# Here are your three classifiers side by side, with their test accuracies. The weights are scaled to unit length, so that one colour scale serves all three and a score is a distance from the boundary. Under each picture are those distances for all the test digits.

# %%
if grader.ready(*sgd_work, "perceptron", "as_image", "fit_svm", "sweep", "final_exam"):
    finalists = {"Perceptron": w_perceptron, "SVM": w_svm, "SGD": study["w"]}
    test_errors = {}

    fig, axes = plt.subplot_mosaic("XABC;Xabc", figsize=(12.5, 5.4), height_ratios=[2, 1.05])
    sample = np.vstack([pixels_test[y_test == 1][:16], -pixels_test[y_test == -1][:16]])
    tiles = [as_image(pixels, 28) for pixels in sample]
    sheet = np.vstack([np.hstack(tiles[start : start + 4]) for start in range(0, 32, 4)])
    axes["X"].imshow(sheet, cmap="RdBu_r", vmin=-320, vmax=320)
    axes["X"].set_title("8 is $+1$, and 0 is $-1$", fontsize=13)
    axes["X"].axis("off")
    for panel, (name, weights) in zip("ABC", finalists.items()):
        upper, lower = axes[panel], axes[panel.lower()]
        unit = np.asarray(weights) / np.linalg.norm(weights)
        share = accuracy(unit, *test)
        test_errors[name] = round(len(y_test) * (1 - share))
        shown = upper.imshow(as_image(unit, 28), cmap="RdBu_r", vmin=-0.2, vmax=0.2)
        upper.set_title(f"{name}: {share:.1%}", fontsize=13, fontweight="bold")
        upper.axis("off")
        for label, digit in [(-1, "0s"), (1, "8s")]:
            distances, colour = X_test[y_test == label] @ unit, shown.to_rgba(0.15 * label)
            lower.hist(distances, np.linspace(-5, 5, 51), color=colour, alpha=0.85, label=digit)
        lower.axvline(0, color="black", lw=1)
        lower.set(title=f"{test_errors[name]} errors in {len(y_test):,} test digits")
        lower.set(xlabel="signed distance from the boundary", ylabel="test digits")
        lower.sharey(axes["a"])
        lower.legend(loc="upper left", frameon=False, handlelength=1)
    fig.colorbar(shown, ax=axes["C"], label=r"weight / $\|w\|$", ticks=[-0.2, 0, 0.2], shrink=0.8)
    fig.suptitle("Zero or eight? Three ways to learn 784 weights", fontsize=15)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: verdict
# manual: true
# points: 2
# rubric:
#   - {id: noise, points: 1, text: "The SVM and SGD differ by a few images, which is within chance; all three pictures share one pattern, smoothest where regularisation is strongest."}
#   - {id: peeking, points: 1, text: "Keeping the best test score makes the test set choose, so the figure is optimistic; choose on validation and test once."}

# %% [markdown]
# ### Question 23: What would you tell the post office?
#
# **(a)** Compare the three pictures and the three error counts. Do the counts show that one of the SVM and SGD is better than the other? As a rough guide, a count of $m$ rare errors varies by about $\sqrt m$ from one test set to another.
#
# **(b)** SGD is cheap, so a colleague proposes to make fifty long runs and publish the best test accuracy. What is wrong with that figure, and what should they do instead?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** All three found the same idea: ink in the centre means 8, ink on the flanks means 0. The Perceptron's version is speckled, and it makes the most errors, 22. The SVM's is about as speckled at its chosen $C$, and much cleaner at smaller ones. SGD's is by far the smoothest, since its $C$ amounts to about thirty times more regularisation. The SVM makes 13 errors and SGD about 15. Counts of that size vary by about 4 through chance alone, so a gap of a few images shows nothing. Both are about 99.3 % accurate, and SGD, once tuned, got there with the work of two passes over the data.
#
# **(b)** The runs differ by luck, and taking the best of fifty selects the one whose luck suits these particular test images. The test set has then been used to choose, and the figure overstates the accuracy on new digits. They should pick the run on the validation set and test only that one, or else report the mean and spread of all fifty.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 7. Beyond straight boundaries (optional)
#
# A linear classifier has one template. An SVM with the *RBF kernel* $k(x, z) = \exp(-\gamma\lVert x - z\rVert^2)$ instead scores a digit by its likeness to many training digits, so it can know several ways of writing an 8. The larger $\gamma$ is, the closer two images must be to count as alike. Lessons 5 and 6 open this box; here we only ask whether it would be worth opening.

# %% [raw]
# # BEGIN QUESTION
# name: rbf_accuracy
# points: [1, 2]
# bonus: true

# %% [markdown]
# ### Exercise 24: A kernel SVM (bonus)
#
# Fit scikit-learn's `SVC` on `train` with the RBF kernel and the given $C$ and $\gamma$, leaving all else at its default (so this model does have an intercept). Return its accuracy on `held_out`. Both are pairs `(X, y)`.
#
# *On paper first:* on a line, label the points $-2$ and $2$ with $+1$, and $-0.5$ and $0.5$ with $-1$. No threshold separates them, but likeness does. With $\gamma = 1$ and $C = 10$, the new points $-2.1$, $0$, $1.9$ and $0.4$ take the labels of their neighbours. If their true labels are $+1, -1, +1, +1$, the accuracy is $0.75$.
#
# <details><summary>Hint</summary>
#
# `SVC` picks a $\gamma$ of its own unless you give it yours.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def rbf_accuracy(train, held_out, C, gamma):
    """Return the accuracy on `held_out` of an RBF-kernel SVM that was fitted on `train`."""
    # BEGIN SOLUTION
    machine = SVC(C=C, kernel="rbf", gamma=gamma).fit(*train)
    return np.mean(machine.predict(held_out[0]) == held_out[1])
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(rbf_accuracy, np):
    from mlcourse.checks import call

    train = (np.array([[-2.0], [-0.5], [0.5], [2]]), np.array([1, -1, -1, 1]))
    held_out = (np.array([[-2.1], [0], [1.9], [0.4]]), np.array([1, -1, 1, 1]))
    result = call(rbf_accuracy, train=train, held_out=held_out, C=10.0, gamma=1.0)
    result.equals(0.75, "Fit on train alone, with the RBF kernel, and measure on held_out.")


# %%
# HIDDEN
def test_uses_the_given_c_and_gamma(rbf_accuracy, np):
    from mlcourse.checks import call

    # Fixed data, on which another C, gamma or kernel gets another count right.
    angles = np.arange(1, 122)
    X = np.column_stack([np.sin(angles), np.cos(2.3 * angles)])
    y = np.where(np.sin(4 * X[:, 0]) > X[:, 1], 1, -1)
    train, held_out = (X[:40], y[:40]), (X[40:], y[40:])
    result = call(rbf_accuracy, train=train, held_out=held_out, C=30.0, gamma=3.0)
    result.equals(reference.rbf_accuracy(train, held_out, 30.0, 3.0), "Pass on C and gamma.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# The cell below fixes $C = 10$, tries three values of $\gamma$ on the validation set and tests the winner once. If you want to add values of your own, do so before you run it; the larger ones are slow.

# %%
if grader.ready(*svm_work, "as_image", "final_exam", "rbf_accuracy"):
    gammas = [0.001, 0.003, 0.01]
    rbf_val = [
        rbf_accuracy(train, validation, 10.0, gamma) for gamma in plots.progress(gammas, "Kernels")
    ]
    rbf_gamma = best_setting(gammas, rbf_val)
    rbf_test = rbf_accuracy(train, test, 10.0, rbf_gamma)
    print(f"\nChosen gamma = {rbf_gamma:g}: validation {max(rbf_val):.2%}")
    for name, share in [("RBF", rbf_test), ("linear", svm_test)]:
        print(f"{name:>7} SVM: test {share:.2%}, {round(len(y_test) * (1 - share))} errors")

    fig, ax = plt.subplots()
    ax.semilogx(gammas, 100 * np.array(rbf_val), "o-", label="RBF SVM, $C = 10$")
    ax.axhline(100 * svm_val.max(), color=plots.GREY, ls="--", label="best linear SVM")
    ax.set(title="Does a kernel help?", xlabel=r"$\gamma$", ylabel="validation accuracy (%)")
    ax.legend(loc="center right")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: kernel_verdict
# manual: true
# bonus: true
# points: 2
# rubric:
#   - {id: protocol, points: 1, text: "Reports the gamma chosen on validation data and its one test figure, and refuses to tune further on the test set."}
#   - {id: size, points: 1, text: "Puts the gain in images, judges it small against chance, and weighs it against the cost."}
# syllabus: {BON-1: "Tune an RBF SVM on validation data, test it once, and judge a gain of a few images."}

# %% [markdown]
# ### Question 25: Was it worth it? (bonus)
#
# Report the chosen $\gamma$ and the kernel's gain over the linear SVM, counted in test images. How sure are you of the gain, and what does it cost? Now that you have seen the test figure, may you try more values of $\gamma$ to improve it?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# Validation chooses $\gamma = 0.003$, with 99.8 %. On the test set that model makes 10 errors (99.5 %) against the linear SVM's 13. Validation points the same way, so a small gain is plausible, but three images is within the chance variation of such counts, and the test set does not settle it. The price is a far slower fit, and a comparison with hundreds of stored digits for each prediction in place of one inner product. There is also no longer a single picture to read.
#
# More values of $\gamma$ may be compared on the validation set. But once we go on searching until the *test* figure improves, the test set has become a second validation set, and an honest report would need fresh images.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## What you now know
#
# - How to train a linear classifier in three ways, and how a mistake rule, an objective and a stochastic gradient are related.
# - How to read weights as a picture, and to use the picture to explain an error.
# - How to follow a regularisation constant to both of its extremes, and what to do with a solver's warning.
# - How to tune a noisy method, and how to find out whether an optimiser is doing its job.
# - How to divide the work between training, validation and test data.
#
# One thing was taken on trust: that the SVM's weights are a sum $\sum_i \alpha_i y_i x_i$ with every $\alpha_i$ between 0 and $C$. Lesson 4 shows where those $\alpha_i$ come from, and you will write the solver yourself.
