"""R's functions, as patterns, by what they say of a value that they are given."""

ORDERING = r"[<>]=?|p?m(in|ax)|between|cut|findInterval|hist"
COMPARING = rf"[=!]=|{ORDERING}"
MATCHING = (
    r"[=!]=|%in%|match|switch|case_match|recode|identical|factor|match\.arg|\[\[?|setdiff"
    r"|(fct_)?relevel"
)
MISSING = r"is\.(na|finite)|anyNA|na\.omit|complete\.cases|addNA|coalesce|(replace|drop)_na|fill"
MISSING_LABELS = r"na\.(rm|action|last)|useNA|use|exclude|missing|values_drop_na"
# Their `na.rm` is for the data, and not for its groups, weights or probabilities.
GUARDING_THE_FIRST = r"tapply|aggregate|by|ave|rowsum|quantile|weighted\.mean"
GROUPING = (
    r"unique|duplicated|(n_)?distinct|group_by|(add_)?count|table|tapply|aggregate|split|rowsum"
    r"|(as\.)?factor|ave|rle|by|xtabs|tabulate"
)
SORTING = r"sort|order|arrange|.*rank|slice_m(in|ax)"
COMPUTING = r"[-+*/^<>]=?|sum|mean|median|sd|p?m(in|ax)|cum.*|.*rank|desc|quantile|cor|~"
COUNTING = (
    r"(chisq|fisher|binom|prop|prop\.trend|poisson|mcnemar|mantelhaen)\.test"
    r"|[dpq](binom|pois|hyper)"
)
INTERVALS = "interval|%--%"
CALENDAR = (
    rf"(iso)?(year|week)|month|quarter|semester|(floor|ceiling)_date|format|strftime|{INTERVALS}"
)
MODELS = "lm|glm|nls|aov|loess"
LIKE_MODELS = "pr(in)?comp|factanal|mahalanobis|cancor|HoltWinters|ar(ima)?|stl|decompose"
ITERATIVE = "glm|nls|uniroot|optim|optimi[sz]e"
SOLVING = r"(fisher|power\.(t|prop))\.test"  # for some part, by uniroot
# R or scipy only approximates these: the share of an answer by which the two may differ.
APPROXIMATED = {
    r"binom\.test": 1e-9,
    "integrate": 1e-6,
    r"(shapiro|ks)\.test": 1e-5,
    "TukeyHSD|[pq]tukey": 1e-4,
}
# R's own arithmetic, which cannot be rounded another way to see what hangs on it.
OPAQUE = rf"{MODELS}|{ITERATIVE}|.*\.test|integrate|cor|mad|solve|svd|eigen|prcomp"
SIZED_BY_ALL = r":|seq_len|numeric|integer|character|logical|vector|choose|factorial|tabulate"
SIZED_BY_THE_REST = (
    r"\[\[?|diff|lag|lead|embed|head|tail|rep|rep_len|round|signif|substr(ing)?|matrix|strrep"
    r"|formatC|format|slice(?!_m).*|str_(sub|pad|dup|trunc)|roll.*|sample(_n)?|ntile"
)
PATTERN_FIRST = r"g?sub|grepl?|g?regex(pr|ec)"
PATTERN_SECOND = (
    r"strsplit|(start|end)sWith|separate.*"
    r"|str_(detect|count|extract|match|remove|replace|split|starts|ends|subset|locate|which).*"
)
CASELESS = r"to(lower|upper)|casefold|str_to_.*|toTitleCase"
TRIMMING = r"trimws|str_(trim|squish)"
TEXT = (
    rf"{PATTERN_FIRST}|{PATTERN_SECOND}|{CASELESS}|trimws|nchar|substr(ing)?|chartr|iconv|stri_.*"
    r"|str_(?!c$|glue|sort|order).*|word|parse_number|as\.(numeric|integer)|utf8ToInt"
)
LOOKUP = "lookup"  # among the calls that made a value: a pick from one of the lesson's constants
# These give NA where no input was missing: as a value, and in a table's new rows or cells.
GAP_LEAVING = (
    r"NA|lag|lead|nth|str_(extract|match).*|match|cut|na_if|case_(when|match)|tapply|roll.*|approx"
    rf"|sd|var|cor|regexpr|word|{LOOKUP}"
)
SPREADING = "complete|pivot_wider|spread"
STACKING = "pivot_longer|gather|separate_(rows|longer.*)|unnest.*|uncount"  # these repeat a key
OUTER_JOINS = {"left_join": [1], "right_join": [0], "full_join": [0, 1]}  # with the optional sides
KEEPING_TIES = r"slice_m(in|ax)|top_n|(min_|dense_|percent_)?rank"  # as does x == max(x)
ALGEBRA = r"%\*%|t?crossprod|sweep|solve|diag|(col|row|dim)names<?-?|[cr]bind"  # these fit a shape
FILLING = r"fill|na\.locf0?"  # from the value above, so the first is never missing
EXTRACTING = r"str_(extract|match)|regexpr|regexec|parse_number"
SQUARING = r"diag|solve|det|eigen|(upper|lower)\.tri|t|%\*%"  # these may need a matrix to be square
PARSING = r"as\.numeric|parse_number"
SIZED_BY_THE_FIRST = r"replicate|r(norm|unif|beta|binom|pois|exp|gamma|lnorm|chisq|t|geom)"
# These take a table's columns whatever their names.
ALL_COLUMNS = r"pivot_longer|gather|(row|col)(Sums|Means)|[lsv]?apply|as\.matrix|map.*|stack"
ACROSS = r"(c_)?across|if_a(ny|ll)"
SELECTING = r"everything|where|(starts|ends)_with|matches|contains"
WINDOWS = r"lag|lead|diff|cum.*|first|last|fill|row_number"
# These may have no number to give, and these put another in its place.
UNDEFINING = r"/|%/?%|(weighted\.)?mean|median|quantile|IQR|mad|sd|var|co[rv]"
MENDING = r"if_?else|case_when|replace(_na)?|is\.(na|nan|finite|infinite)|coalesce|na_if"
# These have work only on a vector, and the next give an item for each item.
OF_MANY = r"(cum)?(sum|prod|min|max)|mean|median|sd|var|sort|rev|diff|unique|seq_along|for"
ITEM_BY_ITEM = r"[-+*/^(!&|]|[<>=!]=?|log.*|exp|abs|sqrt|is\.na|as\.Date|to(lower|upper)|twice"
INTERPOLATING = r"(approx|spline)(fun)?"
OF_PROBABILITIES = r"p\.adjust|q(norm|t|chisq|f|binom)"
DETECTING = r"grepl?|str_(detect|starts|ends|subset|which|count)"
CUTTING_OUT = r"substr(ing)?|str_sub"
