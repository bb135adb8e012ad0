# The article's sources, in Typst's Hayagriva format. Only those that it cites are printed.
nguyen2015:
  type: article
  author: ["Nguyen, Vu", "Phung, Dinh", "Venkatesh, Svetha"]
  title: {value: "Topic Model Kernel classification with probabilistically reduced features", verbatim: true}
  date: 2015
  page-range: 323-340
  parent: {type: periodical, title: "Journal of Data Science", volume: 13}
chandalia2006:
  type: misc
  author: ["Chandalia, Gaurav", "Beal, Matthew J."]
  title: {value: "Using Fisher kernels from topic models for dimensionality reduction (slides)", verbatim: true}
  date: 2006
nguyen2013:
  type: article
  author: ["Nguyen, Tien V.", "Phung, Dinh", "Venkatesh, Svetha"]
  title: {value: "Topic Model Kernel: an empirical study towards probabilistically reduced features for classification", verbatim: true}
  date: 2013
  parent: {type: proceedings, title: "International Conference on Neural Information Processing"}
nguyen2014:
  type: article
  author: ["Nguyen, Vu", "Phung, Dinh", "Nguyen, XuanLong", "Venkatesh, Svetha", "Bui, Hung"]
  title: {value: "Bayesian nonparametric multilevel clustering with group-level contexts", verbatim: true}
  date: 2014
  page-range: 288-296
  parent: {type: proceedings, title: "International Conference on Machine Learning"}
blei2003:
  type: article
  author: ["Blei, David M.", "Ng, Andrew Y.", "Jordan, Michael I."]
  title: {value: "Latent Dirichlet allocation", verbatim: true}
  date: 2003
  page-range: 993-1022
  parent: {type: periodical, title: "Journal of Machine Learning Research", volume: 3}
teh2006:
  type: article
  author: ["Teh, Yee Whye", "Jordan, Michael I.", "Beal, Matthew J.", "Blei, David M."]
  title: {value: "Hierarchical Dirichlet processes", verbatim: true}
  date: 2006
  page-range: 1566-1581
  parent: {type: periodical, title: "Journal of the American Statistical Association", volume: 101}
endres2003:
  type: article
  author: ["Endres, Dominik M.", "Schindelin, Johannes E."]
  title: {value: "A new metric for probability distributions", verbatim: true}
  date: 2003
  page-range: 1858-1860
  parent: {type: periodical, title: "IEEE Transactions on Information Theory", volume: 49}
chang2011:
  type: article
  author: ["Chang, Chih-Chung", "Lin, Chih-Jen"]
  title: {value: "LIBSVM: a library for support vector machines", verbatim: true}
  date: 2011
  parent: {type: periodical, title: "ACM Transactions on Intelligent Systems and Technology", volume: 2}
jaakkola1998:
  type: article
  author: ["Jaakkola, Tommi", "Haussler, David"]
  title: {value: "Exploiting generative models in discriminative classifiers", verbatim: true}
  date: 1998
  parent: {type: proceedings, title: "Advances in Neural Information Processing Systems"}
lecun1998:
  type: article
  author: ["LeCun, Yann", "Bottou, Léon", "Bengio, Yoshua", "Haffner, Patrick"]
  title: {value: "Gradient-based learning applied to document recognition", verbatim: true}
  date: 1998
  page-range: 2278-2324
  parent: {type: periodical, title: "Proceedings of the IEEE", volume: 86}
oliva2001:
  type: article
  author: ["Oliva, Aude", "Torralba, Antonio"]
  title: {value: "Modeling the shape of the scene: a holistic representation of the spatial envelope", verbatim: true}
  date: 2001
  page-range: 145-175
  parent: {type: periodical, title: "International Journal of Computer Vision", volume: 42}
chua2009:
  type: article
  author: ["Chua, Tat-Seng", "Tang, Jinhui", "Hong, Richang", "Li, Haojie", "Luo, Zhiping", "Zheng, Yantao"]
  title: {value: "NUS-WIDE: a real-world web image database from National University of Singapore", verbatim: true}
  date: 2009
  parent: {type: proceedings, title: "ACM International Conference on Image and Video Retrieval"}
holm1979:
  type: article
  author: ["Holm, Sture"]
  title: {value: "A simple sequentially rejective multiple test procedure", verbatim: true}
  date: 1979
  page-range: 65-70
  parent: {type: periodical, title: "Scandinavian Journal of Statistics", volume: 6}
simonsohn2020:
  type: article
  author: ["Simonsohn, Uri", "Simmons, Joseph P.", "Nelson, Leif D."]
  title: {value: "Specification curve analysis", verbatim: true}
  date: 2020
  page-range: 1208-1214
  parent: {type: periodical, title: "Nature Human Behaviour", volume: 4}
lang1995:
  type: article
  author: ["Lang, Ken"]
  title: {value: "NewsWeeder: learning to filter netnews", verbatim: true}
  date: 1995
  parent: {type: proceedings, title: "International Conference on Machine Learning"}
hersh1994:
  type: article
  author: ["Hersh, William", "Buckley, Chris", "Leone, T. J.", "Hickam, David"]
  title: {value: "OHSUMED: an interactive retrieval evaluation and new large test collection for research", verbatim: true}
  date: 1994
  parent: {type: proceedings, title: "SIGIR"}
pang2005:
  type: article
  author: ["Pang, Bo", "Lee, Lillian"]
  title: {value: "Seeing stars: exploiting class relationships for sentiment categorization with respect to rating scales", verbatim: true}
  date: 2005
  parent: {type: proceedings, title: "ACL"}
li2002:
  type: article
  author: ["Li, Xin", "Roth, Dan"]
  title: {value: "Learning question classifiers", verbatim: true}
  date: 2002
  parent: {type: proceedings, title: "COLING"}
casanueva2020:
  type: article
  author: ["Casanueva, Iñigo", "Temčinas, Tadas", "Gerz, Daniela", "Henderson, Matthew", "Vulić, Ivan"]
  title: {value: "Efficient intent detection with dual sentence encoders", verbatim: true}
  date: 2020
  parent: {type: proceedings, title: "Workshop on Natural Language Processing for Conversational AI"}
asuncion2009:
  type: article
  author: ["Asuncion, Arthur", "Welling, Max", "Smyth, Padhraic", "Teh, Yee Whye"]
  title: {value: "On smoothing and inference for topic models", verbatim: true}
  date: 2009
  parent: {type: proceedings, title: "Uncertainty in Artificial Intelligence"}
demsar2006:
  type: article
  author: ["Demšar, Janez"]
  title: {value: "Statistical comparisons of classifiers over multiple data sets", verbatim: true}
  date: 2006
  page-range: 1-30
  parent: {type: periodical, title: "Journal of Machine Learning Research", volume: 7}
lin2021:
  type: article
  author: ["Lin, Yuxiao", "Meng, Yuxian", "Sun, Xiaofei", "Han, Qinghong", "Kuang, Kun", "Li, Jiwei", "Wu, Fei"]
  title: {value: "BertGCN: transductive text classification by combining GNN and BERT", verbatim: true}
  date: 2021
  parent: {type: proceedings, title: "Findings of ACL"}
moelder2021:
  type: article
  author: ["Mölder, Felix", "Jablonski, Kim Philipp", "Letcher, Brice", "Hall, Michael B.", "Tomkins-Tinch, Christopher H.", "Sochat, Vanessa", "Forster, Jan", "Lee, Soohyun", "Twardziok, Sven O.", "Kanitz, Alexander", "Wilm, Andreas", "Holtgrewe, Manuel", "Rahmann, Sven", "Nahnsen, Sven", "Köster, Johannes"]
  title: {value: "Sustainable data analysis with Snakemake", verbatim: true}
  date: 2021
  parent: {type: periodical, title: "F1000Research", volume: 10}
