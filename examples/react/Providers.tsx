import "@mantine/core/styles.css";
import { MantineProvider } from "@mantine/core";
import type { ReactNode } from "react";

// The default shades of blue and red have too little contrast with white, which no answer should be blamed for.
export default function Providers({ children }: { children: ReactNode }) {
  return (
    <MantineProvider theme={{ primaryShade: 9 }} env="test">
      {children}
    </MantineProvider>
  );
}
