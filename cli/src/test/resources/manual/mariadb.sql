create table orders (id int primary key, status varchar(20));
insert into orders values (1, 'shipped'), (2, 'open');
