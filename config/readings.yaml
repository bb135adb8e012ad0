# What the two works leave open. Each choice's first option is what config.yaml does as it is
# written. Options apply in this order, so a later one can replace what an earlier one brought in.
choices:
  form:
    title: TMK's form
    text: The text uses the divergence, and the authors' program its square root.
    options:
      equation-2: {title: the divergence}
      square-root:
        title: the divergence's square root
        where: &tmk
          experiment: &paper [
            table1, table2, table3, table4, table5, figure5a, figure5b, figure8, authors-split,
            training-sizes,
          ]
          kernel: tmk
        kernels: {tmk: tmk-sqrt}
  multiclass:
    title: the multiclass scheme
    text: One machine can be trained for each pair of classes, or for each class against the rest.
    options:
      one-vs-one: {}
      one-vs-rest: {where: {experiment: *paper}, protocol: {multiclass: ovr}}
  units:
    title: the units of TMK's input
    text: The formula needs rows that sum to 1, but the program does not rescale them.
    options:
      unit-sum: {title: TMK's rows sum to 1}
      as-they-come:  # our own topic proportions already sum to 1
        title: TMK's rows as they come
        where: {<<: *tmk, features: raw}
        kernels: &unscaled {tmk: tmk-unscaled, tmk-sqrt: tmk-sqrt-unscaled}
      0-to-1:
        title: TMK's columns 0 to 1
        where: *tmk
        kernels: *unscaled
        protocol: {scale: 0-to-1}
  scaling:
    title: the baselines' scaling
    text: The paper scales as LibSVM recommends, and LibSVM's guide offers two ranges.
    options:
      minus-1-to-1: {title: baselines −1 to 1}
      0-to-1:
        title: baselines 0 to 1
        where: &baselines {experiment: *paper, kernel: [rbf, linear, poly, sigmoid]}
        protocol: {scale: 0-to-1}
      none:  # only for proportions: on pixels of 0 to 255, RBF tells no two images apart
        title: baselines unscaled
        where:
          - {<<: *baselines, dataset: livejournal}
          - {<<: *baselines, features: [lda6, lda10, lda20, lda50, hdp, mc2, mc2-tags]}
        protocol: {scale: false}
  proportions:
    title: how proportions are estimated
    text: They can be inferred from the fitted topics, or counted in the sampler's last draw.
    options:
      fold-in: {title: inferred proportions}
      last-sample:
        title: the last draw
        where:
          experiment: *paper
          features: [lda6, lda10, lda20, lda50, hdp, mc2, mc2-tags, raw+hdp, raw+mc2, raw+mc2-tags]
        features:
          lda6: lda6-sample
          lda10: lda10-sample
          lda20: lda20-sample
          lda50: lda50-sample
          hdp: hdp-sample
          mc2: mc2-sample
          mc2-tags: mc2-tags-sample
  sampler:
    title: HDP's sampler
    text: The paper does not say which of HDP's samplers it used.
    options:
      tomotopy: {title: tomotopy's HDP}
      direct:
        title: direct-assignment HDP
        where: {experiment: *paper, features: [hdp, raw+hdp]}
        features: {hdp: hdp-direct}
  grid:
    title: TMK's grid
    text: The text gives no values to search. The program's are all wide kernels, and ours follow the data's scale.
    options:
      ours: {title: our grid}
      authors:  # Table 4 has it as written
        title: the authors' grid
        where:
          experiment: [table1, table2, table3, table5, figure5a, figure5b, figure8, training-sizes]
          kernel: tmk
          tuning: tuned
        protocol:
          grid:
            tmk:
              C: [0.000244140625, 0.0009765625, 0.00390625, 0.015625, 0.0625, 0.25, 1, 4, 16, 64, 256, 1024]
              sigma2: [1, 4, 16, 64, 256]

  # After 50 steps, inference has nearly converged.
  steps:
    title: the steps of inference
    text: The slides give no rule for stopping, and their feature shrinks to zero as inference goes on.
    options:
      "50": {title: 50 steps}
      "10": {title: 10 steps, where: &gamma {features: gamma-score}, features: {gamma-score: gamma-10}}
      "5": {title: 5 steps, where: *gamma, features: {gamma-score: gamma-5}}
      "2": {title: 2 steps, where: *gamma, features: {gamma-score: gamma-2}}
      "1": {title: 1 step, where: *gamma, features: {gamma-score: gamma-1}}
      "0": {title: 0 steps, where: *gamma, features: {gamma-score: gamma-0}}
  topics:
    title: the number of topics
    text: The slides do not give it.
    options:
      "50": {title: 50 topics}
      "20":
        title: 20 topics
        where: &slides {features: [dirichlet, gamma-score]}
        features: {lda50: lda20}
      "100": {title: 100 topics, where: *slides, features: {lda50: lda100}}

# The authors' program. It has no baselines, so they get its multiclass scheme and LibSVM's scaling.
readings:
  as-released: {form: square-root, multiclass: one-vs-rest, units: as-they-come, grid: authors}

# Two points is about the paper's own deviation between splits on LiveJournal.
# A published deviation is a few points at most, so it is judged by a factor.
tolerance: {points: 2, deviation_factor: 1.5, factor: 2}
