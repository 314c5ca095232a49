# Makes the examples' binary files from the text files here.
set -e
tabledelta merge today.csv --into new.parquet -k id --create
tabledelta merge old.csv --into day1.parquet -k id --create
cp new.parquet day2.parquet
tabledelta merge old.csv --into dim.parquet -k id --type2 city --create --as-of 2024-01-01
tabledelta merge customers.csv --into 'dw.db#dim_customer' -k customer_id --type2 city \
  --inferred is_inferred --create --as-of 2024-01-01
