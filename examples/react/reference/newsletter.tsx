import { Button, Stack, Text, TextInput, Title } from "@mantine/core";
import { type FormEvent, useState } from "react";

export default function Newsletter() {
  const [email, setEmail] = useState("");
  const [error, setError] = useState<string>();
  const [thanks, setThanks] = useState("");

  function submit(event: FormEvent) {
    event.preventDefault();
    const isValid = /^\S+@\S+$/.test(email);
    setError(isValid ? undefined : "Enter a valid email address");
    setThanks(isValid ? `Thanks, ${email}` : "");
  }

  return (
    <Stack component="form" onSubmit={submit} noValidate maw={360} p="md">
      <Title>Newsletter</Title>
      <TextInput label="Email" type="email" error={error} onChange={(event) => setEmail(event.target.value)} />
      <Button type="submit">Subscribe</Button>
      <Text role="status">{thanks}</Text>
    </Stack>
  );
}
