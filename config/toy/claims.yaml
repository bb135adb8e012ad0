# One claim for each kind of test. They are about planted data, and not about the papers.
claims:
  best-tuned:
    statement: Tuned TMK beats the four baselines on the planted texts
    where: {experiment: table1, tuning: tuned}
    test: greater
    a: {kernel: tmk}
    b: {kernel: [rbf, linear, poly, sigmoid]}
  best-default:
    statement: At default parameters, TMK beats the four baselines on the planted texts
    where: {experiment: table1, tuning: default}
    test: greater
    a: {kernel: tmk}
    b: {kernel: [rbf, linear, poly, sigmoid]}
  rises-with-training:
    statement: Accuracy rises with the training size
    where: {experiment: figure5b, kernel: tmk, tuning: tuned}
    test: rises
    along: {train_per_class: [5, 15, 45]}
  lead-shrinks:
    statement: TMK's lead over RBF shrinks as the training size grows
    where: {experiment: figure5b, tuning: tuned}
    test: shrinks
    a: {kernel: tmk}
    b: {kernel: rbf}
    along: {train_per_class: [5, 15, 45]}
  comparable-digits:
    statement: Tuned TMK is within five points of tuned RBF on the digits
    where: {experiment: table3, tuning: tuned}
    test: equivalent
    margin: 0.05
    a: {kernel: tmk}
    b: {kernel: rbf}
  positive-definite:
    statement: TMK's Gram matrices have no negative eigenvalue beyond rounding
    where: {experiment: table1, kernel: tmk}
    measure: min_eigenvalue
    test: never-below
    threshold: -1.0e-10
  majority-suffices:
    statement: Answering the majority class is never worse than TMK (by over a point)
    where: {experiment: fisher, train_size: [60, 120], tuning: tuned}
    test: not-less
    margin: 0.01
    a: {kernel: majority}
    b: {kernel: tmk}
  fisher-fewer-evaluations:
    statement: The Fisher kernel needs fewer kernel evaluations than the posterior Dirichlet
    where: {experiment: fisher, train_size: 120, tuning: tuned}
    measure: kernel_evaluations
    ratio: true
    test: less
    a: {features: lda8, kernel: fisher}
    b: {features: dirichlet, kernel: linear}
  ensemble-beats-one-chain:
    statement: TMK is more accurate on the ensemble than on one model of three topics
    where: {experiment: ensemble, kernel: tmk}
    test: greater
    a: {features: ensemble}
    b: {features: lda3}
  few-labels-beats-tfidf:
    statement: With five labels per class, TMK (ridge) on the ensemble is more accurate than TF-IDF
    where: {experiment: few-labels, train_per_class: 5}
    measure: balanced_accuracy
    test: greater
    a: {features: ensemble, kernel: ridge/tmk}
    b: {features: raw, kernel: tfidf-linear}
