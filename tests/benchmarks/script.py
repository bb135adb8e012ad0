"""The default classifier's CPU time beside the usual TF-IDF script's, on the Reddit posts."""

from functools import partial

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from tests.benchmarks.posts import all_posts
from tests.benchmarks.timing import Row, cpu_seconds
from topic_kernels import TopicClassifier

PEER = "TF-IDF and LinearSVC"


def usual_script():
    return make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0))


def measure():
    posts = all_posts().sample(frac=1, random_state=0)
    train, test = posts.head(6800), posts.tail(2000)
    models = TopicClassifier().fit(train["text"][:50], train["category"][:50]), usual_script()
    fits = [cpu_seconds(partial(one.fit, train["text"], train["category"])) for one in models]
    yield Row("Training on 6,800 posts", PEER, *fits)
    answers = [cpu_seconds(partial(one.predict, test["text"])) for one in models]
    ours, theirs = (one.score(test["text"], test["category"]) for one in models)
    yield Row(f"Labelling 2,000 posts: {ours:.1%} right", f"{PEER}: {theirs:.1%}", *answers)
