create table public.orders (id int primary key, status text);
insert into public.orders values (1, 'shipped'), (2, 'open');
create schema snapshots;
create table snapshots.orders_snapshot (id int, status text, dbt_scd_id text,
  dbt_updated_at timestamp, dbt_valid_from timestamp, dbt_valid_to timestamp);
insert into snapshots.orders_snapshot values (1, 'open', md5('1'), '2024-01-01', '2024-01-01', null);
