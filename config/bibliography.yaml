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
  publisher: "Department of Computer Science, University at Buffalo"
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
  serial-number: {doi: "10.1198/016214506000000302"}
  parent: {type: periodical, title: "Journal of the American Statistical Association", volume: 101, issue: 476}
endres2003:
  type: article
  author: ["Endres, Dominik M.", "Schindelin, Johannes E."]
  title: {value: "A new metric for probability distributions", verbatim: true}
  date: 2003
  page-range: 1858-1860
  serial-number: {doi: "10.1109/TIT.2003.813506"}
  parent: {type: periodical, title: "IEEE Transactions on Information Theory", volume: 49, issue: 7}
chang2011:
  type: article
  author: ["Chang, Chih-Chung", "Lin, Chih-Jen"]
  title: {value: "LIBSVM: a library for support vector machines", verbatim: true}
  date: 2011
  serial-number: {doi: "10.1145/1961189.1961199", serial: "27"}
  parent: {type: periodical, title: "ACM Transactions on Intelligent Systems and Technology", volume: 2, issue: 3}
jaakkola1998:
  type: article
  author: ["Jaakkola, Tommi", "Haussler, David"]
  title: {value: "Exploiting generative models in discriminative classifiers", verbatim: true}
  date: 1998
  page-range: 487-493
  parent: {type: proceedings, title: "Advances in Neural Information Processing Systems 11"}
lecun1998:
  type: article
  author: ["LeCun, Yann", "Bottou, Léon", "Bengio, Yoshua", "Haffner, Patrick"]
  title: {value: "Gradient-based learning applied to document recognition", verbatim: true}
  date: 1998
  page-range: 2278-2324
  serial-number: {doi: "10.1109/5.726791"}
  parent: {type: periodical, title: "Proceedings of the IEEE", volume: 86, issue: 11}
oliva2001:
  type: article
  author: ["Oliva, Aude", "Torralba, Antonio"]
  title: {value: "Modeling the shape of the scene: a holistic representation of the spatial envelope", verbatim: true}
  date: 2001
  page-range: 145-175
  serial-number: {doi: "10.1023/A:1011139631724"}
  parent: {type: periodical, title: "International Journal of Computer Vision", volume: 42, issue: 3}
chua2009:
  type: article
  author: ["Chua, Tat-Seng", "Tang, Jinhui", "Hong, Richang", "Li, Haojie", "Luo, Zhiping", "Zheng, Yantao"]
  title: {value: "NUS-WIDE: a real-world web image database from National University of Singapore", verbatim: true}
  date: 2009
  serial-number: {doi: "10.1145/1646396.1646452"}
  parent: {type: proceedings, title: "ACM International Conference on Image and Video Retrieval"}
holm1979:
  type: article
  author: ["Holm, Sture"]
  title: {value: "A simple sequentially rejective multiple test procedure", verbatim: true}
  date: 1979
  page-range: 65-70
  parent: {type: periodical, title: "Scandinavian Journal of Statistics", volume: 6, issue: 2}
simonsohn2020:
  type: article
  author: ["Simonsohn, Uri", "Simmons, Joseph P.", "Nelson, Leif D."]
  title: {value: "Specification curve analysis", verbatim: true}
  date: 2020
  page-range: 1208-1214
  serial-number: {doi: "10.1038/s41562-020-0912-z"}
  parent: {type: periodical, title: "Nature Human Behaviour", volume: 4, issue: 11}
lang1995:
  type: article
  author: ["Lang, Ken"]
  title: {value: "NewsWeeder: learning to filter netnews", verbatim: true}
  date: 1995
  page-range: 331-339
  serial-number: {doi: "10.1016/B978-1-55860-377-6.50048-7"}
  parent: {type: proceedings, title: "International Conference on Machine Learning"}
hersh1994:
  type: article
  author: ["Hersh, William", "Buckley, Chris", "Leone, T. J.", "Hickam, David"]
  title: {value: "OHSUMED: an interactive retrieval evaluation and new large test collection for research", verbatim: true}
  date: 1994
  page-range: 192-201
  serial-number: {doi: "10.1007/978-1-4471-2099-5_20"}
  parent: {type: proceedings, title: "ACM SIGIR Conference on Research and Development in Information Retrieval"}
pang2005:
  type: article
  author: ["Pang, Bo", "Lee, Lillian"]
  title: {value: "Seeing stars: exploiting class relationships for sentiment categorization with respect to rating scales", verbatim: true}
  date: 2005
  page-range: 115-124
  serial-number: {doi: "10.3115/1219840.1219855"}
  parent: {type: proceedings, title: "Annual Meeting of the Association for Computational Linguistics"}
li2002:
  type: article
  author: ["Li, Xin", "Roth, Dan"]
  title: {value: "Learning question classifiers", verbatim: true}
  date: 2002
  page-range: 1-7
  serial-number: {doi: "10.3115/1072228.1072378"}
  parent: {type: proceedings, title: "International Conference on Computational Linguistics"}
casanueva2020:
  type: article
  author: ["Casanueva, Iñigo", "Temčinas, Tadas", "Gerz, Daniela", "Henderson, Matthew", "Vulić, Ivan"]
  title: {value: "Efficient intent detection with dual sentence encoders", verbatim: true}
  date: 2020
  page-range: 38-45
  serial-number: {doi: "10.18653/v1/2020.nlp4convai-1.5"}
  parent: {type: proceedings, title: "Workshop on Natural Language Processing for Conversational AI"}
asuncion2009:
  type: article
  author: ["Asuncion, Arthur", "Welling, Max", "Smyth, Padhraic", "Teh, Yee Whye"]
  title: {value: "On smoothing and inference for topic models", verbatim: true}
  date: 2009
  page-range: 27-34
  parent: {type: proceedings, title: "Conference on Uncertainty in Artificial Intelligence"}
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
  page-range: 1456-1462
  parent: {type: proceedings, title: "Findings of the Association for Computational Linguistics: ACL-IJCNLP 2021"}
moelder2021:
  type: article
  author: ["Mölder, Felix", "Jablonski, Kim Philipp", "Letcher, Brice", "Hall, Michael B.", "Tomkins-Tinch, Christopher H.", "Sochat, Vanessa", "Forster, Jan", "Lee, Soohyun", "Twardziok, Sven O.", "Kanitz, Alexander", "Wilm, Andreas", "Holtgrewe, Manuel", "Rahmann, Sven", "Nahnsen, Sven", "Köster, Johannes"]
  title: {value: "Sustainable data analysis with Snakemake", verbatim: true}
  date: 2021
  serial-number: {doi: "10.12688/f1000research.29032.2", serial: "33"}
  parent: {type: periodical, title: "F1000Research", volume: 10}
nguyen2015code:
  type: misc
  author: ["Nguyen, Vu", "Phung, Dinh", "Venkatesh, Svetha"]
  title: {value: "Topic Model Kernel: MATLAB program and LiveJournal features", verbatim: true}
  date: 2013
  url: "https://github.com/ntienvu/TopicModelKernel"
tomotopy:
  type: misc
  author: ["Lee, Minchul"]
  title: {value: "tomotopy", verbatim: true}
  date: 2022
  publisher: "Zenodo"
  serial-number: {doi: "10.5281/zenodo.6868418"}
pedregosa2011:
  type: article
  author: ["Pedregosa, F.", "Varoquaux, G.", "Gramfort, A.", "Michel, V.", "Thirion, B.", "Grisel, O.", "Blondel, M.", "Prettenhofer, P.", "Weiss, R.", "Dubourg, V.", "Vanderplas, J.", "Passos, A.", "Cournapeau, D.", "Brucher, M.", "Perrot, M.", "Duchesnay, E."]
  title: {value: "Scikit-learn: machine learning in Python", verbatim: true}
  date: 2011
  page-range: 2825-2830
  parent: {type: periodical, title: "Journal of Machine Learning Research", volume: 12}
lam2015:
  type: article
  author: ["Lam, Siu Kwan", "Pitrou, Antoine", "Seibert, Stanley"]
  title: {value: "Numba: a LLVM-based Python JIT compiler", verbatim: true}
  date: 2015
  page-range: 1-6
  serial-number: {doi: "10.1145/2833157.2833162"}
  parent: {type: proceedings, title: "Workshop on the LLVM Compiler Infrastructure in HPC"}
harris2020:
  type: article
  author: ["Harris, Charles R.", "Millman, K. Jarrod", "van der Walt, Stéfan J.", "Gommers, Ralf", "Virtanen, Pauli", "Cournapeau, David", "Wieser, Eric", "Taylor, Julian", "Berg, Sebastian", "Smith, Nathaniel J.", "Kern, Robert", "Picus, Matti", "Hoyer, Stephan", "van Kerkwijk, Marten H.", "Brett, Matthew", "Haldane, Allan", "Fernández del Río, Jaime", "Wiebe, Mark", "Peterson, Pearu", "Gérard-Marchant, Pierre", "Sheppard, Kevin", "Reddy, Tyler", "Weckesser, Warren", "Abbasi, Hameer", "Gohlke, Christoph", "Oliphant, Travis E."]
  title: {value: "Array programming with NumPy", verbatim: true}
  date: 2020
  page-range: 357-362
  serial-number: {doi: "10.1038/s41586-020-2649-2"}
  parent: {type: periodical, title: "Nature", volume: 585}
virtanen2020:
  type: article
  author: ["Virtanen, Pauli", "Gommers, Ralf", "Oliphant, Travis E.", "Haberland, Matt", "Reddy, Tyler", "Cournapeau, David", "Burovski, Evgeni", "Peterson, Pearu", "Weckesser, Warren", "Bright, Jonathan", "van der Walt, Stéfan J.", "Brett, Matthew", "Wilson, Joshua", "Millman, K. Jarrod", "Mayorov, Nikolay", "Nelson, Andrew R. J.", "Jones, Eric", "Kern, Robert", "Larson, Eric", "Carey, C. J.", "Polat, İlhan", "Feng, Yu", "Moore, Eric W.", "VanderPlas, Jake", "Laxalde, Denis", "Perktold, Josef", "Cimrman, Robert", "Henriksen, Ian", "Quintero, E. A.", "Harris, Charles R.", "Archibald, Anne M.", "Ribeiro, Antônio H.", "Pedregosa, Fabian", "van Mulbregt, Paul", "SciPy 1.0 Contributors"]
  title: {value: "SciPy 1.0: fundamental algorithms for scientific computing in Python", verbatim: true}
  date: 2020
  page-range: 261-272
  serial-number: {doi: "10.1038/s41592-019-0686-2"}
  parent: {type: periodical, title: "Nature Methods", volume: 17}
hunter2007:
  type: article
  author: ["Hunter, J. D."]
  title: {value: "Matplotlib: a 2D graphics environment", verbatim: true}
  date: 2007
  page-range: 90-95
  serial-number: {doi: "10.1109/MCSE.2007.55"}
  parent: {type: periodical, title: "Computing in Science & Engineering", volume: 9, issue: 3}
rehurek2010:
  type: article
  author: ["Řehůřek, Radim", "Sojka, Petr"]
  title: {value: "Software framework for topic modelling with large corpora", verbatim: true}
  date: 2010
  page-range: 45-50
  parent: {type: proceedings, title: "LREC Workshop on New Challenges for NLP Frameworks"}
yao2019:
  type: article
  author: ["Yao, L.", "Mao, C.", "Luo, Y."]
  title: {value: "Graph convolutional networks for text classification", verbatim: true}
  date: 2019
  page-range: 7370-7377
  serial-number: {doi: "10.1609/aaai.v33i01.33017370"}
  parent: {type: proceedings, title: "AAAI Conference on Artificial Intelligence", volume: 33}
devlin2019:
  type: article
  author: ["Devlin, Jacob", "Chang, Ming-Wei", "Lee, Kenton", "Toutanova, Kristina"]
  title: {value: "BERT: pre-training of deep bidirectional transformers for language understanding", verbatim: true}
  date: 2019
  page-range: 4171-4186
  serial-number: {doi: "10.18653/v1/N19-1423"}
  parent: {type: proceedings, title: "Conference of the North American Chapter of the Association for Computational Linguistics"}
reimers2019:
  type: article
  author: ["Reimers, N.", "Gurevych, I."]
  title: {value: "Sentence-BERT: sentence embeddings using Siamese BERT-networks", verbatim: true}
  date: 2019
  page-range: 3982-3992
  serial-number: {doi: "10.18653/v1/D19-1410"}
  parent: {type: proceedings, title: "Conference on Empirical Methods in Natural Language Processing"}
deerwester1990:
  type: article
  author: ["Deerwester, S.", "Dumais, S. T.", "Furnas, G. W.", "Landauer, T. K.", "Harshman, R."]
  title: {value: "Indexing by latent semantic analysis", verbatim: true}
  date: 1990
  page-range: 391-407
  serial-number: {doi: "10.1002/(SICI)1097-4571(199009)41:6<391::AID-ASI1>3.0.CO;2-9"}
  parent: {type: periodical, title: "Journal of the American Society for Information Science", volume: 41, issue: 6}
cortes1995:
  type: article
  author: ["Cortes, C.", "Vapnik, V."]
  title: {value: "Support-vector networks", verbatim: true}
  date: 1995
  page-range: 273-297
  serial-number: {doi: "10.1007/BF00994018"}
  parent: {type: periodical, title: "Machine Learning", volume: 20, issue: 3}
lewis1997:
  type: misc
  author: ["Lewis, David D."]
  title: {value: "Reuters-21578 text categorization test collection, Distribution 1.0", verbatim: true}
  date: 1997
  url: "https://kdd.ics.uci.edu/databases/reuters21578/reuters21578.tar.gz"
cardoso2007:
  type: thesis
  author: ["Cardoso-Cachopo, Ana"]
  title: {value: "Improving methods for single-label text categorization", verbatim: true}
  date: 2007
  genre: "PhD thesis"
  publisher: "Instituto Superior Técnico, Universidade Técnica de Lisboa"
reddit2013:
  type: misc
  author: ["Dary, Chris"]
  title: {value: "Reddit Top 2.5 Million", verbatim: true}
  date: 2013
  url: "https://github.com/umbrae/reddit-top-2.5-million"
liu2011:
  type: article
  author: ["Liu, C.", "Yuen, J.", "Torralba, A."]
  title: {value: "Nonparametric scene parsing via label transfer", verbatim: true}
  date: 2011
  page-range: 2368-2382
  parent: {type: periodical, title: "IEEE Transactions on Pattern Analysis and Machine Intelligence", volume: 33, issue: 12}
demszky2020:
  type: article
  author: ["Demszky, Dorottya", "Movshovitz-Attias, Dana", "Ko, Jeongwoo", "Cowen, Alan", "Nemade, Gaurav", "Ravi, Sujith"]
  title: {value: "GoEmotions: a dataset of fine-grained emotions", verbatim: true}
  date: 2020
  page-range: 4040-4054
  serial-number: {doi: "10.18653/v1/2020.acl-main.372"}
  parent: {type: proceedings, title: "Annual Meeting of the Association for Computational Linguistics"}
lin1991:
  type: article
  author: ["Lin, Jianhua"]
  title: {value: "Divergence measures based on the Shannon entropy", verbatim: true}
  date: 1991
  page-range: 145-151
  serial-number: {doi: "10.1109/18.61115"}
  parent: {type: periodical, title: "IEEE Transactions on Information Theory", volume: 37, issue: 1}
jebara2004:
  type: article
  author: ["Jebara, Tony", "Kondor, Risi", "Howard, Andrew"]
  title: {value: "Probability product kernels", verbatim: true}
  date: 2004
  page-range: 819-844
  parent: {type: periodical, title: "Journal of Machine Learning Research", volume: 5}
hein2005:
  type: article
  author: ["Hein, Matthias", "Bousquet, Olivier"]
  title: {value: "Hilbertian metrics and positive definite kernels on probability measures", verbatim: true}
  date: 2005
  parent: {type: proceedings, title: "Artificial Intelligence and Statistics (AISTATS)"}
lafferty2005:
  type: article
  author: ["Lafferty, John", "Lebanon, Guy"]
  title: {value: "Diffusion kernels on statistical manifolds", verbatim: true}
  date: 2005
  page-range: 129-163
  parent: {type: periodical, title: "Journal of Machine Learning Research", volume: 6}
perronnin2010:
  type: article
  author: ["Perronnin, Florent", "Sánchez, Jorge", "Mensink, Thomas"]
  title: {value: "Improving the Fisher kernel for large-scale image classification", verbatim: true}
  date: 2010
  page-range: 143-156
  serial-number: {doi: "10.1007/978-3-642-15561-1_11"}
  parent: {type: proceedings, title: "European Conference on Computer Vision"}
arandjelovic2012:
  type: article
  author: ["Arandjelović, Relja", "Zisserman, Andrew"]
  title: {value: "Three things everyone should know to improve object retrieval", verbatim: true}
  date: 2012
  page-range: 2911-2918
  serial-number: {doi: "10.1109/CVPR.2012.6248018"}
  parent: {type: proceedings, title: "IEEE Conference on Computer Vision and Pattern Recognition"}
hofmann2000:
  type: article
  author: ["Hofmann, Thomas"]
  title: {value: "Learning the similarity of documents: an information-geometric approach to document retrieval and categorization", verbatim: true}
  date: 2000
  page-range: 914-920
  parent: {type: proceedings, title: "Advances in Neural Information Processing Systems 12"}
brown2017:
  type: article
  author: ["Brown, N. J. L.", "Heathers, J. A. J."]
  title: {value: "The GRIM test: a simple technique detects numerous anomalies in the reporting of results in psychology", verbatim: true}
  date: 2017
  page-range: 363-369
  serial-number: {doi: "10.1177/1948550616673876"}
  parent: {type: periodical, title: "Social Psychological and Personality Science", volume: 8, issue: 4}
