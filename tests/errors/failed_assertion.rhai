assert_eq(board("123x"), board("12x3"));
