/* The constants that steer the speed of PLA and Pocket. None of them changes a result. */
#ifndef SX_KERNELS_PERCEPTRON_TUNING_H
#define SX_KERNELS_PERCEPTRON_TUNING_H

/* The training loop */
enum {
    PLA_TINY_VALUES = 48,     /* the reference finishes these before the kernels have started */
    PLA_SCALAR_DIMS = 7,      /* up to here the exact score is quicker than a bounded one */
    PLA_SCALAR_VALUES = 24,   /* and below here, for a sparse row */
    PLA_COLUMN_DIMS = 8,      /* up to here rows are packed as columns, and above as blocks */
    PLA_EAGER_DIMS = 40,      /* up to here the weights take each update of a block at once */
    PLA_PREFETCH_DIMS = 24,   /* up to here all rows of a coming block are prefetched */
    PLA_BITS_DIMS = 991,      /* the most features for bits: a byte counts those of 31 words */
    PLA_BITS_REALS = 15,      /* the most of them that are not 0 or 1 */
    PLA_CACHED_ROWS = 4096,   /* up to here blocks need no prefetching */
    PLA_RESCALE_UPDATES = 64, /* about this many updates share a scale of the quantised weights */
    PLA_SMALL_VALUES = 4096,  /* columns this small repay packing in the shortest fit */
    PLA_COMPACT_BYTES =
        4096, /* less data than this, and than the weights, repays no compact copy */
    PLA_COMPACT_DIMS = 4000000,  /* more columns leave too few bits of a word for its value */
    PLA_PACK_AFTER_UPDATES = 64, /* a fit that gets this far is seldom near its end */
    PLA_PACK_AFTER_EPOCHS = 4,
    PLA_COLUMN_EPOCHS = 2, /* the epochs that must remain to repay columns, and other layouts */
    PLA_PACKED_EPOCHS = 4,
    PLA_CYCLE_EPOCHS = 8, /* the first after which the weights are kept, to see if they repeat */
    PLA_CYCLE_BYTES = 8 << 20,     /* larger weights are not kept */
    PLA_VALUES_PER_CALL = 1 << 16, /* a kernel reads about this many between polls */
};

/* Bits pay up to this many features for each stored value, with vectors of so many words. */
#define PLA_BITS_A_VALUE(lanes) ((lanes) + 2)

/* Sparse rows of so many values are quantised up to this many features, and only if the copy takes
 * at most two thirds of the data's size and this many bytes. */
#define PERCEPTRON_QUANTISED_DIMS(values) (64 * (values) + 256)
enum { PERCEPTRON_QUANTISED_BYTES = 10 << 20 };

/* What a fit may take, besides its short lists of the rows. */
#define PERCEPTRON_SCRATCH_BYTES(data_bytes, rows) ((data_bytes) + 80 * (rows) + (30 << 20))

/* Pocket's search */
enum {
    POCKET_LOG_BYTES = 5 << 20,   /* besides a share of the data's size */
    POCKET_LOG_UPDATES = 1 << 22, /* single precision must be able to number them */
    POCKET_TEAM_BYTES = 12 << 20, /* scratch for a team, besides a share of the data's size */
    POCKET_LEAST_GUESS = 32,      /* updates that training runs ahead with `extra_step` */
    POCKET_FIRST_RANKING = 1,     /* rows are ranked once counting costs this many rankings */
    POCKET_NEXT_RANKING = 16,
    POCKET_RANKED_SHARE = 16, /* above rows / this, an early exit saves less than disorder costs */
    POCKET_STAGE_SHARE = 12,  /* a stage adds one row for every this many so far */
    POCKET_LEAST_STAGE = 64,
    POCKET_FORECAST_SHARE = 16, /* one part in this many of the work may go to forecast winners */
    POCKET_FORECAST_GAIN = 256, /* a forecast must lower the cutoff by one part in this many */
    POCKET_FEW_CANDIDATES = 3,  /* these are quicker to count one by one than as a panel */
    POCKET_BATCH_CANDIDATES = 1024,
    POCKET_BATCH_BYTES = 4 << 20,
    POCKET_CENTROID_DIMS = 32,    /* below this, neighbouring candidates are too unlike */
    POCKET_MEASURED_DIMS = 192,   /* from here on, measuring a vector's rounding repays its cost */
    POCKET_WHOLE_ROW_LENGTH = 64, /* longer rows have too few scores of 0 to look for */
    POCKET_TABLE_LINES = 1 << 14,
    POCKET_BOX_POINTS = 12, /* this many points are counted singly */
    POCKET_BOXES_PER_THREAD = 4,
};

/* The centroid filter keeps a row up to this many deviations on the right side of a centroid, which
 * is about this share of the rows. */
#define POCKET_CENTROID_REACH(dims) (1.3F + sqrtf((float)(dims)) / 40)
#define POCKET_CENTROID_ROWS(dims) (0.4 + 0.3 * fmin(200 / (double)(dims), 1))

/* The share of the candidates that incremental margins leave open. */
#define POCKET_MARGINS_LEFT_OPEN(error, dims) (800.0 * (error) * (error) * (double)(dims))

/* Work is counted in products of two quantised words, as a matrix product does them. */
#define PERCEPTRON_WORK_PER_SECOND 64e9

/* For one row: to pack it, to score it, to multiply its quantised form by one vector alone, to sort
 * it, and to score it against a whole table. */
#define PERCEPTRON_PACK_WORK(values) (25 * (double)(values) + 120)
#define PLA_VISIT_WORK(values) (10 * (double)(values) + 150)
#define POCKET_VECTOR_WORK(words) (5 * (double)(words) + 50)
#define POCKET_SORT_WORK 120
#define POCKET_TABLE_WORK(values) (160 * (double)(values) + 600)
#define POCKET_TABLE_FEATURE_WORK 100

/* For one candidate: to replay and quantise it, and to count it on one row. */
#define POCKET_CANDIDATE_WORK(words) (40 * (double)(words) + 600)
#define POCKET_PRODUCT_WORK(words) ((double)(words) + 1)

/* Incremental margins. On one row: for each increment or checkpoint, and for each update. Then for
 * each update in all, and for each chunk and thread after a stage. */
#define POCKET_INCREMENT_WORK(words) ((double)(words) + 4)
#define POCKET_ADDITION_WORK 0.8
#define POCKET_LISTING_WORK 200
#define POCKET_SUMMARY_WORK 300

/* Boxes, for one row of a box and in all. A second feature multiplies the boxes that are too near
 * the best to rule out. */
#define POCKET_BOX_ROW_WORK 20
#define POCKET_BOX_WORK(rows, dims, updates, mistakes) \
    (600 * (updates) + 200 * (rows) +                  \
     ((mistakes) + 300) * ((dims) == 1 ? 6 : 110) * (cbrt(updates) + 12))

#endif
