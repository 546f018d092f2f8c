create table loans (
  id integer primary key,
  branch text not null,
  tool text not null,
  deposit_cents integer not null check (deposit_cents >= 0),
  due_on text not null
);

create index loans_by_branch on loans (branch, due_on);
